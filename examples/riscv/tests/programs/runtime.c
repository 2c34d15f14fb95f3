#include "runtime.h"

enum { WRITE = 64, EXIT = 93 };

int main(void);

static i64 system_call(i64 number, i64 first, const void *second, i64 third) {
    register i64 a0 __asm__("a0") = first;
    register const void *a1 __asm__("a1") = second;
    register i64 a2 __asm__("a2") = third;
    register i64 a7 __asm__("a7") = number;
    __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
    return a0;
}

void print(u64 number) {
    char line[17];
    for (int digit = 0; digit < 16; digit++)
        line[digit] = "0123456789abcdef"[number >> (60 - 4 * digit) & 15];
    line[16] = '\n';
    system_call(WRITE, 1, line, sizeof line);
}

void _start(void) { system_call(EXIT, main(), 0, 0); }
