/* Counts and fails the requests for memory and threads of the whole process, libc's own included.
 * The functions of libc are replaced by ones that forward to it, or to a sanitizer. */
#ifndef TESTS_INTERCEPT_H
#define TESTS_INTERCEPT_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int64_t requests; /* to malloc and its kin, and for anonymous mappings */
    int64_t bytes;    /* that they asked for */
    int64_t live;     /* blocks from malloc and its kin that are not freed */
    int64_t threads;  /* created */
} heap_use;

heap_use heap_so_far(void);

/* From now on the latest freed blocks are not reused, as under a memory checker. Threads that start
 * later therefore keep no spare tensors, and go to the heap for each. Not for a sanitizer's heap.
 */
void hold_back_frees(void);

/* Fails the `number`th request for memory from now, and with `persist` all after it. 0 ends that.
 */
void fail_allocation(int64_t number, bool persist);
/* The same for pthread_create(). */
void fail_thread(int64_t number, bool persist);
/* How many requests have failed since either was called. */
int64_t injected_failures(void);

#endif
