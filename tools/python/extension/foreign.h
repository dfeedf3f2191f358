/* Other libraries' tensors, memory and streams. */
#ifndef TENON_PYTHON_FOREIGN_H
#define TENON_PYTHON_FOREIGN_H

#include "binding.h"

/* hold.c: memory that Python objects own. Each consumes its argument, also when it fails. */

tenon_tensor *hold_managed(DLManagedTensorVersioned *managed);
tenon_tensor *hold_legacy(DLManagedTensor *managed);
/* `buffer` is from malloc(). */
tenon_tensor *hold_buffer(const DLTensor *view, Py_buffer *buffer);
/* Runs a producer's deleter under the GIL. Any thread may call it at any time. */
void release_managed(void *managed);

/* buffer.c, capsule.c: imports that need no exchange table. */

tenon_tensor *import_buffer(PyObject *object);
tenon_tensor *import_capsule(PyObject *capsule);
/* Calls __dlpack__, which orders the producer's work before Tenon's current stream. */
tenon_tensor *import_by_method(PyObject *object);

/* streams.c */

/* Makes later work on `waiting` wait for what is on `working` now. */
int order_streams(DLDevice device, void *working, void *waiting);
/* The current stream of a table's framework; Tenon's own for NULL. */
int current_stream(const DLPackExchangeAPI *table, DLDevice device, void **out);

/* exchange.c: offers Tenon's own exchange table on tenon.Tensor. */
int publish_exchange_table(void);

/* foreign.c: tensors of other types. */

/* Whether import_object() has a way to try. */
bool offers_tensor(PyObject *object);

typedef enum {
    IMPORT_TO_READ,  /* for the length of one call, during which the caller keeps the object */
    IMPORT_TO_WRITE, /* the same, and the read-only flag matters */
    IMPORT_TO_KEEP,
} import_purpose;

/* Imports anything but a tenon.Tensor. `table` receives its exchange table, or NULL. With a table
 * no streams are ordered. */
tenon_tensor *import_object(PyObject *object, import_purpose purpose,
                            const DLPackExchangeAPI **table);
/* Any tensor as a tenon.Tensor that is ready for use on Tenon's current stream. */
PyObject *as_tensor(PyObject *object);
/* A result as the type of a table's framework. Consumes `handle`. */
PyObject *export_to_framework(const DLPackExchangeAPI *table, tenon_tensor *handle);

#endif
