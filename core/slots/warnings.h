/* Settings that have no effect. They are no errors, since one environment may serve machines with
 * and without a plugin, and since a host may load more plugins later. */
#ifndef CORE_WARNINGS_H
#define CORE_WARNINGS_H

#include "base/base.h"

/* The level is TENON_LOG_WARN for what looks like a mistake, and otherwise TENON_LOG_INFO. */
typedef void (*warning_visitor)(void *ctx, tenon_log_level level, const char *message);

/* Valid once the plugins have been looked for. */
COLD void visit_warnings(warning_visitor visit, void *ctx);

#endif
