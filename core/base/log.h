/* Lines for stderr or the host's logger, only when TENON_LOG asks for them. */
#ifndef CORE_LOG_H
#define CORE_LOG_H

#include "base/base.h"

extern HIDDEN _Atomic tenon_log_level log_level; /* 0: silent */

static inline bool logs(tenon_log_level level) {
    return level <= atomic_load_explicit(&log_level, memory_order_relaxed);
}

/* Not under the core's lock. */
COLD void log_line(tenon_log_level level, const char *format, ...) PRINTF(2);
void log_message(tenon_log_level level, const char *message);

#endif
