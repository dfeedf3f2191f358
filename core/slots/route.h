/* Routes: who is asked first for an op. A route never changes and is never freed. */
#ifndef CORE_ROUTE_H
#define CORE_ROUTE_H

#include "registry/backend.h"

struct rule {
    const tenon_op *op;
    const tenon_backend *backend;
    DLDataType dtype; /* zeros: any that has no rule of its own */
};

struct tenon_route {
    const tenon_route *older;
    const char *text;
    int32_t count;
    struct rule rules[];
};

tenon_status route_parse(const char *text, bool may_start, const tenon_route **out);

/* NULL if the route names no backend of that device type for the call. */
const tenon_backend *route_lookup(const tenon_route *route, const tenon_op *op, DLDataType dtype,
                                  DLDeviceType type);

#endif
