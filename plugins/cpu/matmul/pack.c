/* Bringing blocks of any strides into the layouts that the tiles read, and results out again. */
#include "cpu/matmul/matmul.h"

#include <stdlib.h>

/* Columns that need converting as well as transposing pass through a stage of this size. A packed
 * panel grows by ROWS_AT_ONCE rows, so that b is read along its rows. */
enum { STAGE_COLUMNS = 16, STAGE_BYTES = 512, ROWS_AT_ONCE = 16, LINE_BYTES = 64 };

static bool runs_down_columns(matrix x, int64_t rows, int64_t columns) {
    return rows > 1 && columns > 1 && x.column != 1 && x.row != 0 && llabs(x.row) < llabs(x.column);
}

static void move_through_stage(const matmul_format *format, matrix buffer, matrix operand,
                               int64_t rows, int64_t columns, bool inward) {
    _Alignas(64) char bytes[STAGE_COLUMNS * STAGE_BYTES];
    matrix stage = {bytes, STAGE_BYTES / format->wide_size, 1};
    for (int64_t column = 0; column < columns; column += STAGE_COLUMNS) {
        int64_t width = cpu_least(STAGE_COLUMNS, columns - column);
        for (int64_t row = 0; row < rows; row += stage.row) {
            int64_t height = cpu_least(stage.row, rows - row);
            matrix near = matrix_from(buffer, row, column, format->wide_size);
            matrix far = matrix_transposed(matrix_from(operand, row, column, format->size));
            if (inward) {
                format->widen(stage, far, width, height);
                format->transpose(near, stage, width, height);
            } else {
                format->transpose(stage, near, height, width);
                format->narrow(far, stage, width, height);
            }
        }
    }
}

void matmul_pack(const matmul_format *format, matrix buffer, matrix from, int64_t rows,
                 int64_t columns) {
    if (!runs_down_columns(from, rows, columns)) {
        format->widen(buffer, from, rows, columns);
    } else if (format->native && from.row == 1) {
        format->transpose(buffer, matrix_transposed(from), columns, rows);
    } else {
        move_through_stage(format, buffer, from, rows, columns, true);
    }
}

void matmul_unpack(const matmul_format *format, matrix to, matrix buffer, int64_t rows,
                   int64_t columns) {
    if (!runs_down_columns(to, rows, columns)) {
        format->narrow(to, buffer, rows, columns);
    } else if (format->native && to.row == 1) {
        format->transpose(matrix_transposed(to), buffer, rows, columns);
    } else {
        move_through_stage(format, buffer, to, rows, columns, false);
    }
}

static void pack_lines(const matmul_format *format, char *buffer, int64_t step, matrix from,
                       int64_t lines, int64_t count, bool columns) {
    /* In elements, as the parts of a complex number and the doubling of its lines cancel. */
    int64_t row = step >> __builtin_ctz(format->tiles->lane_size);
    matmul_pack(format, (matrix){buffer, row, 1}, from, lines, count);
    if (format->parts == 2) {
        format->spread(buffer, step, lines, count, format->size, columns);
    }
}

void matmul_pack_panels(const matmul_format *format, char *buffer, const matrix *from,
                        int64_t depth, int64_t columns, matmul_block *block) {
    const matmul_tiles *tiles = format->tiles;
    int64_t parts = format->parts;
    int64_t width = padded_to(columns * parts, tiles->lanes);
    /* A shallow block is as quick to read in whole rows, and quicker to pack. */
    bool is_cut = depth > ROWS_AT_ONCE && width > tiles->panel;
    int64_t step = (is_cut ? tiles->panel : width) * tiles->lane_size;
    block->b_step = step;
    block->panel_step = is_cut ? step * depth * parts : (int64_t)tiles->panel * tiles->lane_size;
    if (!from) {
        return;
    }
    int64_t panel = is_cut ? tiles->panel >> (parts - 1) : columns;
    if (!tiles->masks && width != columns * parts) {
        /* The tiles will multiply the padding too, and a stray subnormal would slow them. */
        memset(buffer + (columns - 1) / panel * block->panel_step, 0,
               (size_t)(step * depth * parts));
    }
    bool by_bands = from->column == 1 && is_cut;
    /* The CPU's own prefetching does not follow so many rows that each give a line at a time. */
    bool prefetches = by_bands && step <= LINE_BYTES;
    int64_t band = prefetches ? ROWS_AT_ONCE / 2 : by_bands ? ROWS_AT_ONCE : depth;
    for (int64_t row = 0; row < depth; row += band) {
        char *to = buffer + row * parts * step;
        for (int64_t column = 0; column < columns; column += panel, to += block->panel_step) {
            for (int64_t next = row + band; prefetches && next < cpu_least(row + 2 * band, depth);
                 next++) {
                __builtin_prefetch(matrix_from(*from, next, column, format->size).data, 0, 2);
            }
            pack_lines(format, to, step, matrix_from(*from, row, column, format->size),
                       cpu_least(band, depth - row), cpu_least(panel, columns - column), false);
        }
    }
}

void matmul_pack_columns(const matmul_format *format, char *buffer, const matrix *from,
                         int64_t depth, int64_t columns, matmul_block *block) {
    block->b_step = padded_to(depth * format->wide_size, 64);
    if (from) {
        pack_lines(format, buffer, block->b_step, matrix_transposed(*from), columns, depth, true);
    }
}
