/* Order between Tenon's streams and those of other frameworks. */
#ifndef TENON_PYTHON_STREAMS_H
#define TENON_PYTHON_STREAMS_H

#include "plain/plain.h"

/* Makes later work on `waiting` wait for what is on `working` now. */
int order_streams(DLDevice device, void *working, void *waiting);
/* The current stream of a table's framework; Tenon's own for NULL. */
int current_stream(const DLPackExchangeAPI *table, DLDevice device, void **out);

/* A row-major copy on `device`, made on its `stream` and in order with Tenon's own work. */
tenon_tensor *copy_on_stream(const tenon_tensor *tensor, DLDevice device, void *stream);

#endif
