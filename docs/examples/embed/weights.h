/* Float32 tensors from a safetensors file, which is mapped, and on the host shared where it can be.
 */
#ifndef WEIGHTS_H
#define WEIGHTS_H

#include <tenon/tenon.h>

/* Returns from the calling function if a call fails. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        tenon_status tried = (call);                                                               \
        if (tried != TENON_OK) {                                                                   \
            return tried;                                                                          \
        }                                                                                          \
    } while (0)

#define FLOAT32 ((DLDataType){kDLFloat, 32, 1})
#define HOST ((DLDevice){kDLCPU, 0})

/* In a shape that is asked for, a size that the file decides. */
enum { ANY_SIZE = -1 };

typedef struct {
    const char *path;
    tenon_tensor *file; /* owns the mapping */
    char *index;        /* the JSON header, without its white space */
    const char *root;   /* what every name starts with, such as "bert." */
    int root_length;
    char *data;
    int64_t data_size;
} weights;

/* Sets a formatted error, and returns TENON_INVALID. */
__attribute__((format(printf, 1, 2))) tenon_status invalid(const char *format, ...);

/* Call weights_close() afterwards, also after a failure. */
tenon_status weights_open(const char *path, weights *out);

/* The tensors that were loaded keep the file mapped for as long as they need it. */
void weights_close(weights *from);

/* One more than the greatest number that follows `prefix` in any name, or 0. */
int64_t weights_count(const weights *from, const char *prefix);

/* Loads a vector or a matrix, and fills in each ANY_SIZE of `shape`. */
tenon_status weights_load(const weights *from, const char *name, int32_t ndim, int64_t *shape,
                          DLDevice device, tenon_tensor **out);

#endif
