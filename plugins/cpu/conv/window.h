/* A window that slides over an image, as convolutions and pools have it.
 *
 * A call is one `window`. It is cut into blocks, each a window again, which the threads share. The
 * arithmetic takes one dtype with the channels compact, so a block of any other dtype or layout is
 * staged in a buffer first. A block then falls into boxes, in which the same taps of every output
 * lie inside the image: padding is never stored or computed. */
#ifndef CPU_CONV_WINDOW_H
#define CPU_CONV_WINDOW_H

#include "cpu/cpu.h"

#include <stdbool.h>
#include <string.h>

/* The batch is an axis like the others, with a kernel of 1. An absent axis has size 1. */
enum { WINDOW_BATCH, WINDOW_DEPTH, WINDOW_HEIGHT, WINDOW_WIDTH, WINDOW_AXES };

/* Tap t of output o reads position o * stride + t * dilation - before. */
typedef struct {
    int64_t kernel, stride, dilation;
    int64_t before, after;
    int64_t weight_step; /* from one tap to the next, in the row-major numbering of all taps */
} window_axis;

/* Steps are in bytes. */
typedef struct {
    char *data;
    int64_t size[WINDOW_AXES], step[WINDOW_AXES];
    int64_t channels, channel_step;
    dtype_id dtype;
} window_image;

typedef struct {
    window_image in, out;
    window_axis axis[WINDOW_AXES];
    int64_t first_weight; /* the number of the first tap */
} window;

/* Outputs along one axis, whose taps inside the image are the same. Steps are in bytes. */
typedef struct {
    int64_t count, in_step, out_step;
    int64_t taps, tap_step, weight_step;
} window_run;

typedef struct {
    const char *in; /* the first tap of the first output, if there is one */
    char *out;
    window_run run[WINDOW_AXES];
    int64_t first_weight;
    int64_t taps;
    double padded_taps; /* counts those in the padding too */
} window_box;

/* How a window is cut into blocks: the outputs of one along each axis. */
typedef struct {
    int64_t size[WINDOW_AXES];
} window_cut;

static inline int64_t window_volume(const int64_t size[WINDOW_AXES]) {
    return size[WINDOW_BATCH] * size[WINDOW_DEPTH] * size[WINDOW_HEIGHT] * size[WINDOW_WIDTH];
}

static inline window_image window_channels(window_image image, int64_t first, int64_t count) {
    image.data += first * image.channel_step;
    image.channels = count;
    return image;
}

/* Where a box's line along the width starts. */
static inline const char *window_line_input(const window_box *box, int64_t n, int64_t d,
                                            int64_t h) {
    return box->in + n * box->run[WINDOW_BATCH].in_step + d * box->run[WINDOW_DEPTH].in_step +
           h * box->run[WINDOW_HEIGHT].in_step;
}

static inline char *window_line_output(const window_box *box, int64_t n, int64_t d, int64_t h) {
    return box->out + n * box->run[WINDOW_BATCH].out_step + d * box->run[WINDOW_DEPTH].out_step +
           h * box->run[WINDOW_HEIGHT].out_step;
}

/* Whether arithmetic that takes a `working` dtype can use an image where it lies. */
static inline bool window_is_direct(const window_image *image, dtype_id working) {
    return image->dtype == working && image->channel_step == dtype_id_size(working);
}

/* The window of a call. `kernel` has a size for each spatial axis. */
window window_of_call(const tenon_kernel_args *args, const int64_t *kernel);

/* A transposed convolution is one ordinary convolution for each remainder of an output's position
 * by the stride. These take the window of such a call, and count and give those. */
int64_t window_count_phases(const window *transposed);
window window_phase(const window *transposed, int64_t number);

/* How many of `threads` the window is worth, if each tap of each pixel is `cost` threads' worth. */
int32_t window_threads(const window *whole, double cost, int32_t threads);

/* The cut into one block, and a cut into twice as many. The second returns false and changes
 * nothing if the blocks would be so small that they mostly read what their neighbours do. */
window_cut window_uncut(const window *whole);
bool window_halve(const window *whole, window_cut *cut);

int64_t window_count_blocks(const window *whole, const window_cut *cut);
window window_block(const window *whole, const window_cut *cut, int64_t number);

/* The most pixels that a block reads. */
int64_t window_reach(const window *whole, const window_cut *cut);

typedef void window_visitor(void *ctx, const window_box *box);
void window_visit_boxes(const window *block, window_visitor *visit, void *ctx);

/* stage.c. The bytes of a buffer for `count` elements of an image. */
int64_t window_stage_bytes(dtype_id dtype, int64_t count);

/* These give a direct image as it is, and else one in `buffer`. The first also copies into it.
 * Outputs are always worked on as f32. */
window_image window_stage_input(const window_image *image, dtype_id working, char *buffer);
window_image window_stage_output(const window_image *image, char *buffer);

/* Writes out what window_stage_output() gave. */
void window_deliver(const window_image *image, const window_image *staged);

/* The tasks of a window: one for each block and each part of the channels. */
typedef struct {
    const window *whole;
    window_cut cut;
    int64_t parts;
    int64_t inputs, outputs; /* the most channels that a task stages at a time */
    dtype_id working;        /* of the inputs */
    int32_t threads;
    char *scratch; /* from here on, set by window_run_tasks() */
    int64_t input_bytes, worker_bytes;
} window_tasks;

/* Runs them, with buffers for each worker. */
tenon_status window_run_tasks(window_tasks *tasks, tenon_task task, void *ctx);

static inline char *window_input_buffer(const window_tasks *tasks, int32_t worker) {
    return tasks->scratch + worker * tasks->worker_bytes;
}

static inline char *window_output_buffer(const window_tasks *tasks, int32_t worker) {
    return window_input_buffer(tasks, worker) + tasks->input_bytes;
}

#endif
