/* Views: other descriptions of a tensor's memory. */
#ifndef CORE_VIEW_H
#define CORE_VIEW_H

#include "call/call.h"

/* The rows of the op table, which read attributes and call the public functions. */
tenon_status run_reshape(struct call *call);
tenon_status run_permute(struct call *call);
tenon_status run_slice(struct call *call);
tenon_status run_broadcast_to(struct call *call);

#endif
