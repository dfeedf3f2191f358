/* Storing one number as an element of a dtype, for scalars and the literals of expressions. */
#ifndef CORE_NUMBER_H
#define CORE_NUMBER_H

#include "dtype.h"

enum { LARGEST_ELEMENT = 16 };

/* A whole number keeps all its 64 bits beside the nearest double. */
struct number {
    double value;
    uint64_t magnitude;
    bool is_whole;
};

struct number number_from_double(double value);

/* Rounds to the nearest float. False if an integer or bool type cannot hold the number exactly. */
bool number_store(struct number number, enum type type, unsigned char element[LARGEST_ELEMENT]);

#endif
