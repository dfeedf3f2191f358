/* A BERT encoder's weights as float32 tensors, by the names that Hugging Face gives them. */
#ifndef WEIGHTS_H
#define WEIGHTS_H

#include <tenon/io.h>
#include <tenon/tenon.h>

#define FLOAT32 ((DLDataType){kDLFloat, 32, 1})

/* In a shape that is asked for, a size that the file decides. */
enum { ANY_SIZE = -1 };

typedef struct {
    const char *path;
    DLDevice device;
    tenon_file *file; /* close it also after a failure */
    const char *root; /* what every name starts with, such as "bert." */
    int root_length;
    int64_t layer_count;
} weights;

/* Sets a formatted error, and returns TENON_INVALID. */
__attribute__((format(printf, 1, 2))) tenon_status invalid(const char *format, ...);

tenon_status weights_open(const char *path, weights *out);

/* Loads the vector or matrix `part`.`kind`, and fills in each ANY_SIZE of `shape`. */
tenon_status weights_load(const weights *from, const char *part, const char *kind, int32_t ndim,
                          int64_t *shape, tenon_tensor **out);

#endif
