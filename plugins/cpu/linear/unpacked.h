/* The order in which weights are read where they lie. Memory delivers several streams faster than
 * one, so a block's columns are cut into parts, and a tile has one column of each. */
#ifndef CPU_LINEAR_UNPACKED_H
#define CPU_LINEAR_UNPACKED_H

#include "cpu/linear/linear.h"

enum { STREAMS = 4, AHEAD_BYTES = 1024 };

/* The tiles that cover a block. */
static inline int64_t stream_length(const linear_block *block) {
    return cpu_pieces(block->columns, STREAMS);
}

/* It may lie past the block's last. */
static inline int64_t stream_column(const linear_block *block, int64_t tile, int64_t stream) {
    return stream * stream_length(block) + tile;
}

/* The columns by which fetching is ahead, where each has `bytes`. */
static inline int64_t stream_lead(int64_t bytes) {
    return bytes > 4L * AHEAD_BYTES ? 0 : cpu_pieces(AHEAD_BYTES, cpu_greatest(bytes, 1));
}

/* From a tile's weights to those that it fetches. At its end, a stream goes on in the next block.
 */
static inline uintptr_t stream_distance(const linear_block *block, int64_t tile, int64_t lead,
                                        int64_t step) {
    const int64_t length = stream_length(block);
    const int64_t columns = lead + (tile + lead >= length ? (STREAMS - 1) * length : 0);
    return lead ? (uintptr_t)columns * (uintptr_t)step : AHEAD_BYTES;
}

VEC_INLINE vu8 add_floats(vu8 a, vu8 b) {
    return (vu8)((vf32)a + (vf32)b);
}

/* Adds up the lanes of each stream's sum, and writes a tile's part of one row. */
VEC_INLINE void store_streams(const linear_block *block, int64_t row, int64_t tile,
                              const vf32 sums[STREAMS]) {
    float *outputs = block->outputs[row] + block->first_column;
    const float *addends = block->bias ? block->bias : outputs;
    UNROLLED for (int64_t s = 0; s < STREAMS; s++) {
        const int64_t column = stream_column(block, tile, s);
        if (column < block->columns) {
            outputs[column] = addends[column] + ((vf32)vfold((vu8)sums[s], 4, add_floats))[0];
        }
    }
}

#endif
