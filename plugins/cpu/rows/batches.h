/* Numbering the rows of several tensors that differ only in their last size. */
#ifndef CPU_ROWS_BATCHES_H
#define CPU_ROWS_BATCHES_H

#include "cpu/strided/patch.h"

enum { CPU_BATCH_OPERANDS = 4 };

/* A batch is some neighbouring rows along the axis that is fastest in the first tensor. */
typedef struct {
    int32_t operand_count;
    cpu_patch rows[CPU_BATCH_OPERANDS]; /* the first batch of each tensor */
    int64_t count;
    int32_t axis_count;
    struct {
        int64_t size;
        int64_t strides[CPU_BATCH_OPERANDS]; /* in bytes */
    } axes[TENON_MAX_RANK];
} cpu_batches;

/* Cuts tensors that are not empty into batches of at most `rows`. */
void cpu_cut_batches(cpu_batches *batches, const DLTensor *const *tensors, int32_t count,
                     int64_t rows);

/* Writes each tensor's part of one batch. */
void cpu_find_batch(const cpu_batches *batches, int64_t number, cpu_patch *rows);

#endif
