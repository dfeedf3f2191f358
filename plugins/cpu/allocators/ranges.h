/* A set of ranges of addresses that do not overlap. Each call takes logarithmic time, and none
 * allocates or locks. The empty set is NULL. */
#ifndef CPU_RANGES_H
#define CPU_RANGES_H

#include <stddef.h>

struct range {
    char *start;
    size_t length;
    /* The set's own. */
    size_t longest; /* of this range and all beneath it */
    struct range *lower;
    struct range *higher;
};

/* A range's start and length may not change while it is in a set. */
void ranges_insert(struct range **set, struct range *range);

/* These remove a range from the set and return it, or NULL if there is no such range. */
struct range *ranges_take_containing(struct range **set, const char *address);
/* The lowest range of at least this length. */
struct range *ranges_take_first_fit(struct range **set, size_t length);

#endif
