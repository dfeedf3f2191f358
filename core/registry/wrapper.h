/* What stands in front of an allocator that may go away: a host's, which can be unregistered, and
 * that of a plugin whose statics exit() destroys. Any other allocator is called directly. */
#ifndef CORE_WRAPPER_H
#define CORE_WRAPPER_H

#include "registry/allocator.h"

/* Every registered allocator is one. */
struct wrapper {
    tenon_allocator allocator;
    tenon_allocator_def own; /* as it was registered */
    union {
        struct { /* a host's */
            /* Its registration, blocks, callbacks underway, and slots other than the global one. */
            _Atomic int64_t users;
            tenon_hold hold;
            tenon_allocator *heir;
        };
        /* A plugin's: a bit for each power of two of bytes that it has given, and taken back. */
        _Atomic uint64_t sizes_seen[2];
    };
};

/* Until a host has registered an allocator, no slot needs to count anything. */
extern HIDDEN atomic_bool counts_allocators;

/* Gives a new entry its table. */
void wrapper_install(struct wrapper *wrapper, const tenon_allocator_def *def);
/* Ends the registration of a host's allocator that has been withdrawn, and is in no global slot. */
void wrapper_retire(struct wrapper *wrapper, tenon_hold hold);
/* Frees what is left of the allocators that have ended, as far as no thread can reach it. */
void wrapper_sweep(void);

/* Keeps an allocator in service. NULL if it has ended, and for NULL. */
const tenon_allocator *allocator_retain(const tenon_allocator *allocator);
/* It may run the host's hold. NULL is allowed. */
void allocator_release(const tenon_allocator *allocator);
/* The same for an allocator of each device type. Those that are released become NULL. */
void allocators_retain(const tenon_allocator *allocators[DEVICE_TYPES]);
void allocators_release(const tenon_allocator *allocators[DEVICE_TYPES]);

/* Calls `visit`, under no lock, for each registered allocator, and each that still has blocks. */
void allocators_visit(void (*visit)(void *ctx, const tenon_allocator *allocator), void *ctx);

#endif
