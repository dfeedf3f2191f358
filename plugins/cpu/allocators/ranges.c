/* A treap: a search tree by address, which stays balanced by being a heap by a random rank. */
#include "ranges.h"

#include <stdint.h>

static uint64_t rank_of(const struct range *range) {
    uint64_t mixed = (uintptr_t)range * 0x9e3779b97f4a7c15U;
    return (mixed ^ mixed >> 32) * 0x9e3779b97f4a7c15U;
}

static size_t longest_in(const struct range *set) {
    return set ? set->longest : 0;
}

static struct range *measured(struct range *top) {
    size_t lower = longest_in(top->lower);
    size_t higher = longest_in(top->higher);
    size_t beneath = lower > higher ? lower : higher;
    top->longest = top->length > beneath ? top->length : beneath;
    return top;
}

/* All of `lower` lies before all of `higher`. */
static struct range *join(struct range *lower, struct range *higher) {
    if (!lower || !higher) {
        return lower ? lower : higher;
    }
    if (rank_of(lower) > rank_of(higher)) {
        lower->higher = join(lower->higher, higher);
        return measured(lower);
    }
    higher->lower = join(lower, higher->lower);
    return measured(higher);
}

static void split(struct range *set, const char *at, struct range **lower, struct range **higher) {
    if (!set) {
        *lower = *higher = NULL;
    } else if (set->start < at) {
        split(set->higher, at, &set->higher, higher);
        *lower = measured(set);
    } else {
        split(set->lower, at, lower, &set->lower);
        *higher = measured(set);
    }
}

void ranges_insert(struct range **set, struct range *range) {
    struct range *top = *set;
    if (top && rank_of(top) > rank_of(range)) {
        ranges_insert(range->start < top->start ? &top->lower : &top->higher, range);
        measured(top);
    } else {
        split(top, range->start, &range->lower, &range->higher);
        *set = measured(range);
    }
}

struct range *ranges_take_containing(struct range **set, const char *address) {
    struct range *top = *set;
    if (!top) {
        return NULL;
    }
    if (address >= top->start && address < top->start + top->length) {
        *set = join(top->lower, top->higher);
        return top;
    }
    struct range *found =
        ranges_take_containing(address < top->start ? &top->lower : &top->higher, address);
    measured(top);
    return found;
}

struct range *ranges_take_first_fit(struct range **set, size_t length) {
    const struct range *range = *set;
    while (range && range->longest >= length) {
        if (range->lower && range->lower->longest >= length) {
            range = range->lower;
        } else if (range->length >= length) {
            return ranges_take_containing(set, range->start);
        } else {
            range = range->higher;
        }
    }
    return NULL;
}
