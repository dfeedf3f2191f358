/* What every file of the core uses. */
#ifndef CORE_BASE_H
#define CORE_BASE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <tenon/plugin.h>

/* Declarations too, so that the core reaches its own variables directly and not through a table. */
#define HIDDEN __attribute__((visibility("hidden")))

/* Slots and defaults are arrays indexed by DLDeviceType. */
enum { DEVICE_TYPES = 64, MAX_THREADS = 1024, MAX_INPUTS = 32, MAX_OUTPUTS = 8 };

#define HOST ((DLDevice){kDLCPU, 0})

#define COUNT_OF(array) ((int32_t)(sizeof(array) / sizeof((array)[0])))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#ifdef __OPTIMIZE__
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#else /* one copy, for debuggers and for coverage */
#define ALWAYS_INLINE static inline
#endif
#define COLD __attribute__((cold, noinline))
#define PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Returns from the enclosing function if `call` fails. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        tenon_status tried = (call);                                                               \
        if (UNLIKELY(tried != TENON_OK)) {                                                         \
            return tried;                                                                          \
        }                                                                                          \
    } while (0)

static inline bool same_device(DLDevice a, DLDevice b) {
    return a.device_type == b.device_type && a.device_id == b.device_id;
}

static inline bool has_slots(DLDeviceType type) {
    return (uint32_t)type - 1 < DEVICE_TYPES - 1;
}

#endif
