// What the programs need of an operating system, without a C library.
typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long i64;
typedef unsigned long u64;

#define KEEP __attribute__((noinline))
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

// Writes a number and a newline to standard output.
void print(u64 number);
