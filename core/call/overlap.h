/* Destinations that share memory with inputs. */
#ifndef CORE_CALL_OVERLAP_H
#define CORE_CALL_OVERLAP_H

#include "call/call.h"

/* Calls `run` as if the inputs had been read first, by copying those that an output overlaps. */
tenon_status overlap_guard(struct call *call, tenon_status (*run)(struct call *call));

#endif
