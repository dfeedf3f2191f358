/* Sorting and joining the axes that a call's operands share, so that few and long ones remain. */
#ifndef COMMON_AXES_H
#define COMMON_AXES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

/* An array of axes, from the fastest to the slowest. Each is a struct that starts with an int64_t
 * for its size and one for each operand's stride. What follows those stays where it is. */
typedef struct {
    void *first;
    size_t pitch; /* the size of the struct */
    int32_t count;
    int32_t operand_count;
} axis_list;

static inline int64_t *axis_words(axis_list list, int32_t axis) {
    return (int64_t *)((char *)list.first + (size_t)axis * list.pitch);
}

static inline void axes_swap(axis_list list, int32_t one, int32_t other) {
    for (int32_t i = 0; i <= list.operand_count; i++) {
        int64_t held = axis_words(list, one)[i];
        axis_words(list, one)[i] = axis_words(list, other)[i];
        axis_words(list, other)[i] = held;
    }
}

/* Whether an operand steps less far along one axis than along another. A stride of 0 wraps round to
 * the farthest, as nothing is gained by running along it. */
static inline bool axis_is_faster(axis_list list, int32_t which, int32_t one, int32_t other) {
    return (uint64_t)llabs(axis_words(list, one)[1 + which]) - 1 <
           (uint64_t)llabs(axis_words(list, other)[1 + which]) - 1;
}

/* Puts the axes in one operand's order in memory. Equal ones keep their order. */
static inline void axes_sort(axis_list list, int32_t which) {
    for (int32_t next = 1; next < list.count; next++) {
        for (int32_t at = next; at > 0 && axis_is_faster(list, which, at, at - 1); at--) {
            axes_swap(list, at, at - 1);
        }
    }
}

static inline bool axis_continues(axis_list list, const int64_t *inner, const int64_t *outer) {
    for (int32_t i = 1; i <= list.operand_count; i++) {
        if ((uint64_t)outer[i] != (uint64_t)inner[i] * (uint64_t)inner[0]) {
            return false;
        }
    }
    return true;
}

/* Joins neighbours that every operand can walk with one stride, and returns how many axes are left.
 */
static inline int32_t axes_join(axis_list list) {
    int32_t last = 0;
    for (int32_t axis = 1; axis < list.count; axis++) {
        if (axis_continues(list, axis_words(list, last), axis_words(list, axis))) {
            axis_words(list, last)[0] *= axis_words(list, axis)[0];
        } else if (++last != axis) {
            axes_swap(list, last, axis);
        }
    }
    return list.count > 0 ? last + 1 : 0;
}

#endif
