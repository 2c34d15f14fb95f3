// Every operator in every width, on the values at which mistakes show.
#include "runtime.h"

static volatile u64 values[] = {
    0, 1, 2, 31, 63, 2047, 2048, -1, -2048, -2049, 0x7fffffff, 0x80000000, 0xffffffff,
    0x123456789abcdef0, 0x7fffffffffffffff, 0x8000000000000001,
};

#define OPERATORS(type)                                                                  \
    KEEP void operators_##type(type a, type b) {                                         \
        u32 distance = b & (8 * sizeof a - 1);                                           \
        print((type)(a + b)), print((type)(a - b)), print((type)(a * b));                \
        print(a & b), print(a | b), print(a ^ b), print((type)~a), print((type)-a);      \
        print((type)(a << distance)), print(a >> distance), print(a >> 3);               \
        print((type)(a << 5)), print((type)(a + 2047)), print((type)(a - 2049));         \
        print(a & 0xff0), print(a | 77), print(a / 7), print(a % 10);                    \
        print(a < b), print(a <= b), print(a > b), print(a >= b), print(a == b);         \
        print(a != b), print(a < 5), print(a == 0), print(a != 9), print(a < b ? a : b); \
        if (b != 0 && b != (type)-1) print(a / b), print(a % b);                         \
    }
OPERATORS(i8) OPERATORS(u8) OPERATORS(i16) OPERATORS(u16)
OPERATORS(i32) OPERATORS(u32) OPERATORS(i64) OPERATORS(u64)

KEEP void wide(u64 a, u64 b) {
    print((unsigned __int128)a * b >> 64), print((__int128)(i64)a * (i64)b >> 64);
    print(a ^ 0x7ffff800), print(a ^ 0x80000000), print(a + 0xdeadbeefcafef00d);
}

int main(void) {
    for (u32 i = 0; i < COUNT(values); i++)
        for (u32 j = 0; j < COUNT(values); j++) {
            u64 a = values[i], b = values[j];
            operators_i8(a, b), operators_u8(a, b), operators_i16(a, b), operators_u16(a, b);
            operators_i32(a, b), operators_u32(a, b), operators_i64(a, b), operators_u64(a, b);
            wide(a, b);
        }
    return 0;
}
