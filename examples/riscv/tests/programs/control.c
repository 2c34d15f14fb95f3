// Loops, switches, recursion, and calls through pointers and with arguments on the stack.
#include "runtime.h"

KEEP u64 fibonacci(u32 n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

KEEP u64 collatz(u32 n) {
    u64 steps = 0;
    for (; n > 1; steps++) n = n & 1 ? 3 * n + 1 : n / 2;
    return steps;
}

KEEP u64 classify(u32 n) {
    switch (n) {
    case 0: return fibonacci(7);
    case 1: return collatz(27);
    case 2: print(n); return 5;
    case 3: return fibonacci(n) * 3;
    case 4: print(~n); return 8;
    case 17: return -1;
    default: return n > 9 && n <= 12;
    }
}

KEEP i64 many(i64 a, i32 b, i16 c, i8 d, u8 e, u16 f, u32 g, i64 h, i32 i, i8 j) {
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + g - h + i * j;
}

u64 (*volatile functions[])(u32) = {fibonacci, collatz, classify};

int main(void) {
    for (i32 n = 0; n < 20; n++) {
        for (u32 i = 0; i < COUNT(functions); i++) print(functions[i](n));
        print(many(n, -n, n << 11, n * 9, n * 17, -n, n << 28, 4, n - 9, -n));
    }
    return 0;
}
