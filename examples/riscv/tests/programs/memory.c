// Loads and stores of every size: in globals, on the stack, and at near and far offsets.
#include "runtime.h"

struct record {
    i8 tiny;
    u8 byte;
    i16 small;
    u16 half;
    i32 word;
    u32 unsigned_word;
    struct record *next;
    u8 padding[3000];
    i64 far;
};

struct record records[4];

KEEP void fill(struct record *record, struct record *next, i64 seed) {
    record->tiny = seed, record->byte = seed >> 3, record->small = seed >> 5, record->half = seed;
    record->word = seed >> 9, record->unsigned_word = seed, record->next = next, record->far = ~seed;
}

KEEP void show(const struct record *record) {
    for (; record; record = record->next) {
        print(record->tiny), print(record->byte), print(record->small), print(record->half);
        print(record->word), print(record->unsigned_word), print(record->far);
    }
}

KEEP void sort(i32 *items, int count) {
    for (int i = 1; i < count; i++)
        for (int j = i; j > 0 && items[j - 1] > items[j]; j--) {
            i32 moved = items[j];
            items[j] = items[j - 1], items[j - 1] = moved;
        }
}

int main(void) {
    u64 state = 1;
    i32 items[50];
    struct record last;
    fill(&last, 0, -12345);
    for (u32 i = 0; i < COUNT(items); i++) {
        state = state * 6364136223846793005 + 1442695040888963407;
        items[i] = state >> 32;
        fill(&records[i % 4], i % 4 == 3 ? &last : &records[i % 4 + 1], state);
    }
    show(records);
    sort(items, COUNT(items));
    for (u32 i = 0; i < COUNT(items); i++) print(items[i]);
    return 0;
}
