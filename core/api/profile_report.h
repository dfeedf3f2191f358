/* What a profile has recorded, as records, as a table and as a trace. */
#ifndef CORE_PROFILE_REPORT_H
#define CORE_PROFILE_REPORT_H

#include "slots/profile.h"

/* A number with `digits` decimals, from its value in units of the last. It takes no floats and no
 * locale, which are the host's. */
struct decimal {
    char text[32];
};

struct decimal decimal_text(int64_t units, int32_t digits);

/* Records what devices have pending, and returns how long the profile has run. */
int64_t profile_catch_up(tenon_profile *profile);

tenon_status profile_visit(tenon_profile *profile, const char *topic, tenon_visitor visit,
                           void *ctx);

#endif
