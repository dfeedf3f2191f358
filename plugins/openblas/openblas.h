/* What the files of the openblas plugin share. */
#ifndef OPENBLAS_H
#define OPENBLAS_H

#include <stdbool.h>
#include <tenon/plugin.h>

/* In the order of BLAS's prefixes s, d, c and z. */
typedef enum { BLAS_FLOAT32, BLAS_FLOAT64, BLAS_COMPLEX64, BLAS_COMPLEX128, BLAS_TYPES } blas_type;

/* A routine before it is cast to its true type, which depends on the width of its integers. */
typedef void (*blas_routine)(void);

typedef struct {
    blas_routine gemm[BLAS_TYPES];
    blas_routine gemv[BLAS_TYPES];
    blas_routine dot[BLAS_TYPES];
    int (*get_threads)(void);
    void (*set_threads)(int count);
    bool wide;      /* its integers have 64 bits */
    bool reentrant; /* several threads may be inside it at once */
    bool openmp;
    char description[256];
} blas_library;

extern const tenon_host *openblas_host;

/* library.c */

/* Names the file to open. NULL is the system's OpenBLAS. */
void library_choose(const char *path);

/* Opens the library if no call has tried yet, and otherwise repeats the first outcome. */
tenon_status library_open(const blas_library **out);

void library_describe(char *text, size_t size);

/* gate.c */

/* The most threads that may be inside the library at once. Each takes one of its buffers, of which
 * some builds have only 50, and it ends the process when they run out. */
enum { GATE_SEATS = 32 };

/* Makes fork wait for the calls in progress. Call it after opening the library, so that this wait
 * comes before the library's own handler, which stops its threads. */
bool gate_guard_fork(void);

/* Lets `callers` threads call the library, each with up to `threads` of the library's own. */
void gate_enter(const blas_library *library, int32_t callers, int32_t threads);
void gate_leave(const blas_library *library, int32_t callers);

/* matmul.c */

/* The type for a dtype, or BLAS_TYPES if there is none. */
blas_type blas_type_of(DLDataType dtype);

tenon_status openblas_matmul(void *ctx, const tenon_kernel_args *args);

#endif
