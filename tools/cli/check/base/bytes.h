/* Test data: making it and comparing it. A random number is a function of a seed and a position, so
 * that a shorter input is the start of a longer one. */
#ifndef TENON_CHECK_BYTES_H
#define TENON_CHECK_BYTES_H

#include <stdint.h>
#include <string.h>

/* SplitMix64's output at `position`. */
static inline uint64_t random_at(uint64_t seed, uint64_t position) {
    uint64_t bits = seed + (position + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

static inline void random_bytes(uint64_t seed, unsigned char *bytes, size_t count) {
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++) {
        bits = i % 8 == 0 ? random_at(seed, i) : bits >> 8;
        bytes[i] = (unsigned char)bits;
    }
}

/* The position of the first byte that differs, or `count`. */
static inline size_t first_difference(const unsigned char *a, const unsigned char *b,
                                      size_t count) {
    size_t i = memcmp(a, b, count) == 0 ? count : 0;
    while (i < count && a[i] == b[i]) {
        i++;
    }
    return i;
}

#endif
