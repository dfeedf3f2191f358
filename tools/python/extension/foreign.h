/* Other libraries' tensors, memory and streams. */
#ifndef TENON_PYTHON_FOREIGN_H
#define TENON_PYTHON_FOREIGN_H

#include "binding.h"

/* hold.c: memory that others own. Each consumes its last argument, also when it fails. */

tenon_tensor *hold_memory(const DLTensor *view, uint64_t flags, tenon_hold hold);
tenon_tensor *hold_managed(DLManagedTensorVersioned *managed);
tenon_tensor *hold_legacy(uint64_t flags, DLManagedTensor *managed);
/* `buffer` is from malloc(). */
tenon_tensor *hold_buffer(const DLTensor *view, Py_buffer *buffer);
tenon_tensor *hold_object(const DLTensor *view, uint64_t flags, PyObject *owner);
/* Runs a producer's deleter under the GIL. Any thread may call it at any time. */
void release_managed(void *managed);

/* loans.c: every export of a tenon.Tensor's memory is a loan. */

void *open_loan(PyObject *tensor);
/* Needs no GIL. */
void close_loan(void *opened);
/* A handle to export, which is a loan for as long as it lives. */
tenon_tensor *lend(PyObject *tensor, uint64_t flags);
/* A reference to the lent tensor in whose memory `view` lies; or NULL, with no exception. */
tenon_tensor *find_lender(const DLTensor *view);

/* buffer.c, capsule.c: imports that need no exchange table. */

tenon_tensor *import_buffer(PyObject *object);
/* Also takes the other byte order, and any strides. */
tenon_tensor *copy_buffer(PyObject *object);
/* Once, before any import by __dlpack__. */
int prepare_capsules(void);
tenon_tensor *import_capsule(PyObject *capsule);
/* Calls __dlpack__, which orders the producer's work before Tenon's current stream. */
tenon_tensor *import_by_method(PyObject *object);
/* Has __dlpack__ move the tensor to the host. */
tenon_tensor *import_to_host(PyObject *object);

/* streams.c */

/* Makes later work on `waiting` wait for what is on `working` now. */
int order_streams(DLDevice device, void *working, void *waiting);
/* The current stream of a table's framework; Tenon's own for NULL. */
int current_stream(const DLPackExchangeAPI *table, DLDevice device, void **out);

/* A row-major copy on `device`, made on its `stream` and in order with Tenon's own work. */
tenon_tensor *copy_on_stream(const tenon_tensor *tensor, DLDevice device, void *stream);

/* exchange.c: offers Tenon's own exchange table on tenon.Tensor. */
int publish_exchange_table(void);

/* foreign.c: tensors of other types. */

/* Calls a module's function with `argument`, or for NULL with none. */
PyObject *call_python(const char *module_name, const char *name, PyObject *argument);
/* Whether the code at an address is from a file whose path has this part. It is slow. */
bool is_in_library(uintptr_t address, const char *part_of_path);

/* Refuses an object whose values are more than its bytes, such as a masked array. */
int refuse_hidden_meaning(PyObject *object);
/* Whether import_object() has a way to try. */
bool offers_tensor(PyObject *object);

typedef enum {
    IMPORT_TO_READ,  /* for the length of one call, during which the caller keeps the object */
    IMPORT_TO_WRITE, /* the same, and the read-only flag matters */
    IMPORT_TO_KEEP,
} import_purpose;

/* Imports anything but a tenon.Tensor. `table` receives its exchange table, or NULL. With a table
 * no streams are ordered. Before the data is used, admit_tensor() has to pass it. */
tenon_tensor *import_object(PyObject *object, import_purpose purpose,
                            const DLPackExchangeAPI **table);
/* Any tensor as a tenon.Tensor that is ready for use on Tenon's current stream. */
PyObject *as_tensor(PyObject *object);
/* As as_tensor(), for the length of one call. It leaves a PyTorch tensor free to be resized. */
PyObject *borrow_tensor(PyObject *object);
/* PyTorch ends the process on a negative stride, and would write to read-only memory. */
bool is_safe_to_hand_over(const tenon_tensor *handle);
/* A result as the type of a table's framework. Consumes `handle`. */
PyObject *export_to_framework(const DLPackExchangeAPI *table, tenon_tensor *handle);

#endif
