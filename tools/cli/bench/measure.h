/* Timing one op on one backend, and on no other. */
#ifndef TENON_CLI_MEASURE_H
#define TENON_CLI_MEASURE_H

#include <tenon/status.h>

/* A backend, and the device to run it on. */
typedef struct {
    const tenon_backend *backend;
    const tenon_backend *net; /* set by measure_prepare() */
    DLDevice device;
} contender;

tenon_status measure_prepare(contender *who);

/* The best time of one call into an existing result, on operands of `side` by `side`. Returns
 * TENON_UNSUPPORTED if the backend lacks the op or declines the call. */
tenon_status measure(const contender *who, const tenon_op *op, int64_t side, double *seconds);

#endif
