/* Tensors of other types. */
#ifndef TENON_PYTHON_FOREIGN_H
#define TENON_PYTHON_FOREIGN_H

#include "plain/plain.h"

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
