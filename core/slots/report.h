/* What is in effect, and where each choice came from: for tenon_inspect(), and for the log. */
#ifndef CORE_REPORT_H
#define CORE_REPORT_H

#include "slots/config.h"

/* Gives the records of the topic "slots". */
void visit_slots(struct context context, tenon_visitor visit, void *ctx);

/* With TENON_LOG=info, logs the slots and the options that are set, as far as they have changed. */
COLD void log_choices(struct context context);

#endif
