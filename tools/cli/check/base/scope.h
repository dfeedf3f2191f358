/* Memory and tensors that go together, when a test is over. */
#ifndef TENON_CHECK_SCOPE_H
#define TENON_CHECK_SCOPE_H

#include <tenon/tenon.h>

#define HOST ((DLDevice){kDLCPU, 0})

typedef struct {
    struct cleanup *last;
} scope;

/* Bytes aligned to 64. These calls end the process if memory runs out: the supervisor reports it.
 */
void *scope_allocate(scope *self, size_t bytes);
void *scope_zeros(scope *self, size_t bytes);
/* Bytes that end where memory that cannot be touched begins. */
void *scope_fenced(scope *self, size_t bytes);
/* Takes over a reference, and returns the tensor. */
tenon_tensor *scope_tensor(scope *self, tenon_tensor *tensor);
/* A vector of bytes, `offset` bytes into memory that the caller keeps alive. */
tenon_tensor *scope_bytes(scope *self, DLDevice device, void *data, size_t offset, size_t bytes);
/* A tensor over memory that the caller keeps alive. */
tenon_tensor *scope_view(scope *self, const DLTensor *view);
void scope_defer(scope *self, void (*release)(void *thing), void *thing);
void scope_end(scope *self);

#endif
