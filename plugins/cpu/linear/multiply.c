/* Covering a block with tiles. A few bands of rows stay in the first-level cache while the strips
 * go by. */
#include "cpu/linear/linear.h"

enum {
    MOST_BANDS = 16,        /* in one call of a tile */
    BANDS_BYTES = 16 << 10, /* of their inputs, if other tiles read those again */
};

/* A very short tile would wait for loads, so the last few bands are a row short of the tallest.
 * This many come before them. */
static int64_t count_tallest(int64_t rows) {
    return rows - cpu_pieces(rows, TILE_ROWS) * (TILE_ROWS - 1);
}

/* The height of the next band. With quantised inputs, cells fix the bands. */
static int64_t band_height(const linear_tiles *tiles, int64_t left) {
    int64_t height = cpu_least(left, TILE_ROWS);
    if (!tiles->longest_run && count_tallest(left) <= 0) {
        height = cpu_pieces(left, cpu_pieces(left, TILE_ROWS));
    }
    while (!tiles->of[height][1]) {
        height--;
    }
    return height;
}

static int64_t most_bands(const linear_tiles *tiles, const linear_block *block, int64_t strips) {
    if (tiles->longest_run || !tiles->of[TILE_ROWS][1]) {
        return 1;
    }
    if (strips <= TILE_STRIPS && tiles->of[TILE_ROWS][strips]) {
        return MOST_BANDS;
    }
    const int64_t band_bytes = TILE_ROWS * 4L * block->words * block->tap_count;
    return cpu_least(cpu_pieces(BANDS_BYTES, band_bytes + 1), MOST_BANDS / 2);
}

/* Rows that follow each other in memory, which tiles fetch ahead once the next weights are on their
 * way. They are the outputs if those are the wider, and else the inputs. */
typedef struct {
    int64_t pitch; /* 0 if neither lie so */
    int64_t step;  /* for each line of a strip; of outputs, also for each strip of the tile */
    bool is_output;
} row_stream;

static row_stream find_stream(const linear_tiles *tiles, const linear_block *block, int64_t lines) {
    if (tiles->longest_run || block->rows <= 2L * TILE_ROWS || block->tap_count == 0) {
        return (row_stream){0};
    }
    const int64_t in = (int64_t)((uintptr_t)block->inputs[1] - (uintptr_t)block->inputs[0]);
    const int64_t out = (int64_t)((uintptr_t)block->outputs[1] - (uintptr_t)block->outputs[0]);
    if (out == block->columns * (int64_t)sizeof(float) && out > in) {
        return (row_stream){out, cpu_pieces((int64_t)TILE_ROWS * VEC_BYTES, lines), true};
    }
    const bool keeps_up = in > 0 && in <= 2 * lines * LINE_BYTES / TILE_ROWS;
    return keeps_up ? (row_stream){in, cpu_pieces(TILE_ROWS * in, lines), false} : (row_stream){0};
}

/* The tiles across some `rows` share the outputs of as many after them. The first has the inputs
 * two bands on. Any other asks for a line that is at hand. */
static void follow_stream(linear_place *place, const row_stream *stream, const linear_block *block,
                          int64_t rows, int64_t width) {
    place->ahead = (uintptr_t)block;
    place->ahead_step = 0;
    if (stream->is_output) {
        place->ahead = (uintptr_t)(block->outputs[place->row] + block->first_column) +
                       rows * (stream->pitch + place->column * (int64_t)sizeof(float));
        place->ahead_step = width * stream->step;
    } else if (stream->pitch && place->column == 0) {
        place->ahead = (uintptr_t)block->inputs[place->row] +
                       block->taps[block->tap_count - 1].input + 2 * stream->pitch * TILE_ROWS;
        place->ahead_step = stream->step;
    }
}

void linear_multiply(const linear_tiles *tiles, const linear_block *block) {
    const int64_t strips = cpu_pieces(block->columns, LANES);
    const int64_t lines =
        cpu_pieces(padded_to(block->words, 4) * block->tap_count, LINE_BYTES / VEC_BYTES);
    const int64_t ahead_step = cpu_pieces(block->next.bytes, lines);
    const int64_t bands = block->rows > TILE_ROWS ? most_bands(tiles, block, strips) : 1;
    const row_stream stream = find_stream(tiles, block, lines);
    int64_t fetched = 0;
    linear_place place = {0};
    for (int64_t rows; place.row < block->rows; place.row += rows) {
        const int64_t left = block->rows - place.row;
        const int64_t height = band_height(tiles, left);
        const bool is_alone = fetched < block->next.strips || height < TILE_ROWS || bands == 1;
        place.bands = is_alone ? 1 : cpu_least(bands, count_tallest(left));
        rows = height * place.bands;
        for (int64_t strip = 0, width; strip < strips; strip += width, fetched++) {
            width = cpu_least(strips - strip, TILE_STRIPS);
            while (!tiles->of[height][width]) {
                width--;
            }
            place.column = strip * LANES;
            /* The first tiles fetch one strip of the next weights each. */
            if (fetched < block->next.strips) {
                place.ahead = (uintptr_t)block->next.data + fetched * block->next.step;
                place.ahead_step = ahead_step;
            } else {
                follow_stream(&place, &stream, block, rows, width);
            }
            tiles->of[height][width](block, &place);
        }
        for (int64_t r = 0; block->activation > ACTIVATION_RELU6 && r < rows; r++) {
            activate_floats(block->activation, block->outputs[place.row + r] + block->first_column,
                            block->columns);
        }
    }
}
