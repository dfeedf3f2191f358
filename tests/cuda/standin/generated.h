/* Tables that the build writes, from the toolkit's headers and from the kernels' PTX. Each ends
 * with a row whose name is NULL. */
#ifndef STANDIN_GENERATED_H
#define STANDIN_GENERATED_H

#include "threads.h"

/* The range of versions in which a call has the signature that cuda.h declares. */
typedef struct {
    const char *name;
    const char *symbol;
    int first;
    int end;
} call_info;

typedef struct {
    const char *name;
    int cuda_version;
    const unsigned char *start;
    const unsigned char *end;
} module_info;

typedef struct {
    const char *name;
    const char *module;
    size_t parameter_size;
    unsigned most_threads;
    unsigned static_shared;
    bool cooperates;
    const host_kernel *code;
} kernel_info;

extern const call_info driver_calls[];
extern const module_info module_images[];
extern const kernel_info kernels[];
extern const size_t kernel_count;

#endif
