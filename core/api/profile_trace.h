/* A profile's latest calls as a file of Trace Event JSON, which Perfetto opens. */
#ifndef CORE_PROFILE_TRACE_H
#define CORE_PROFILE_TRACE_H

#include "slots/profile.h"

/* With `must_differ`, a path that has no %p gets the process id before its ending. */
tenon_status trace_save(tenon_profile *profile, const char *pattern, bool must_differ);

#endif
