/* Ops that map each row, along the last axis, to a row. rows.c runs them on any strides and float
 * dtype; softmax.h, layer_norm.h and rms_norm.h have the loops, for f32 and f64. */
#ifndef CPU_ROWS_ROWS_H
#define CPU_ROWS_ROWS_H

#include "cpu/strided/patch.h"

/* Two patches of one shape with no gaps in their lines, which may be the same patch. */
typedef struct {
    cpu_patch in;
    cpu_patch out;
    const void *weight; /* NULL, or compact and as long as a line; the bias too */
    const void *bias;
    double eps;
} cpu_rows;

/* What is known of a row that comes in pieces; all zeros before the first. */
typedef struct {
    long double count;
    long double center; /* the greatest value, or the mean */
    long double total;  /* of the exponentials, or of the squares, about that center */
} cpu_row_summary;

typedef struct {
    dtype_id dtype;
    int32_t cost; /* of an element, against that of a copy */
    /* Each line is a row. */
    void (*along)(const cpu_rows *rows);
    /* Optional. Each column is a row; there are at most CPU_MOST_COLUMNS. */
    void (*across)(const cpu_rows *rows);
    /* For a row that must be copied and fits no buffer. Both take one piece of it as one line. */
    void (*summarize)(cpu_row_summary *summary, const cpu_rows *piece);
    void (*apply)(const cpu_row_summary *summary, const cpu_rows *piece);
} cpu_row_loops;

enum { CPU_MOST_COLUMNS = 256 };

tenon_status cpu_map_rows(const cpu_row_loops *loops, const tenon_kernel_args *args);

#endif
