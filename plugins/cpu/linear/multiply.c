/* Covering a block with tiles. A band of rows stays in the first-level cache while the strips go
 * by. */
#include "cpu/linear/linear.h"

/* The height of the next band. A very short tile would wait for loads, so the last two are alike,
 * unless cells fix the bands.
 */
static int64_t band_height(const linear_tiles *tiles, int64_t left) {
    bool halves = !tiles->longest_run && left > TILE_ROWS && left < TILE_ROWS + 3;
    int64_t height = halves ? 4 : cpu_least(left, TILE_ROWS);
    while (!tiles->of[height][1]) {
        height--;
    }
    return height;
}

void linear_multiply(const linear_tiles *tiles, const linear_block *block) {
    const int64_t strips = cpu_pieces(block->columns, LANES);
    const int64_t lines = cpu_pieces(block->words * block->tap_count, LINE_BYTES / VEC_BYTES);
    const int64_t ahead_step = cpu_pieces(block->next.bytes, lines);
    int64_t fetched = 0;
    linear_place place = {0};
    for (int64_t height; place.row < block->rows; place.row += height) {
        height = band_height(tiles, block->rows - place.row);
        for (int64_t strip = 0, width; strip < strips; strip += width, fetched++) {
            width = cpu_least(strips - strip, TILE_STRIPS);
            while (!tiles->of[height][width]) {
                width--;
            }
            /* The first tiles fetch one strip each. The others ask for a line that is at hand. */
            bool fetches = fetched < block->next.strips;
            place.column = strip * LANES;
            place.ahead = fetches ? (uintptr_t)block->next.data + fetched * block->next.step
                                  : (uintptr_t)block;
            place.ahead_step = fetches ? ahead_step : 0;
            tiles->of[height][width](block, &place);
        }
        for (int64_t r = 0; block->activation > ACTIVATION_RELU6 && r < height; r++) {
            activate_floats(block->activation, block->outputs[place.row + r] + block->first_column,
                            block->columns);
        }
    }
}
