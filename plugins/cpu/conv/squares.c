/* Depthwise convolutions with the usual square kernels. A tile loads each pixel once, for all the
 * taps that meet it. */
#include "cpu/conv/conv.h"

enum {
    ROWS = 2,
    COLUMNS = VEC_REGISTERS == 32 ? 7 : 4,
    OUTPUTS = ROWS * COLUMNS,
    MOST_ROWS_READ = ROWS + 6,          /* by a kernel of 7 */
    MOST_COLUMNS_READ = 2 * COLUMNS + 2 /* the same, or at a stride of 2 */
};

/* Those outside the image point to zeros, or to a place that nobody reads. */
typedef struct {
    char *in[MOST_ROWS_READ][MOST_COLUMNS_READ];
    char *out[OUTPUTS];
} tile_pixels;

/* One vector of channels. The CPU's own prefetching cannot follow so many streams within a page, so
 * with `fetches` this asks for its share of the next tile's rows, which are `ahead` bytes on, in
 * the order of memory. */
FOR_EACH_SIZE void tile(const tile_pixels *pixels, const channelwise_job *job, int64_t strip,
                        int64_t ahead, const int kernel, const int stride, const bool fetches) {
    const int64_t offset = cpu_opaque(strip * VEC_BYTES);
    const int64_t next = cpu_opaque(offset * COLUMNS * stride + ahead);
    __asm__ volatile("" : "+r"(pixels)); /* or the whole table would be copied before the loop */
    const vf32 *weights = job->strips + strip * kernel * kernel;
    const activation_id activation = job->activation;
    vf32 sums[OUTPUTS];
    UNROLLED for (int k = 0; k < OUTPUTS; k++) {
        sums[k] = job->bias[strip];
    }
    UNROLLED for (int i = 0; i < (ROWS - 1) * stride + kernel; i++) {
        if (VEC_REGISTERS == 16) {
            __asm__("" : "+r"(weights)); /* or weights would be kept for the next row, and spill */
        }
        UNROLLED for (int across = 0; across < kernel; across++) {
            UNROLLED for (int c = 0; c < COLUMNS; c++) {
                const char *pixel = pixels->in[i][c * stride + across];
                const int64_t k = (int64_t)(across - kernel + stride) * COLUMNS + c;
                const vf32 x = vload_f32(pixel + offset, LANES);
                if (fetches && i >= kernel - stride && k >= 0 && k * VEC_BYTES % LINE_BYTES == 0) {
                    const uintptr_t row = (uintptr_t)pixels->in[i][kernel - stride];
                    __builtin_prefetch((const void *)(row + next + k * VEC_BYTES), 0, 2);
                }
                UNROLLED for (int r = 0; r < ROWS; r++) {
                    const int down = i - r * stride;
                    vf32 *sum = &sums[r * COLUMNS + c];
                    if (down >= 0 && down < kernel) {
                        *sum = vfused_f32(x, weights[down * kernel + across], *sum);
                    }
                }
            }
        }
    }
    if (activation_clamps(activation)) {
        UNROLLED for (int k = 0; k < OUTPUTS; k++) {
            sums[k] = vclamp_as(activation, sums[k]);
        }
    }
    UNROLLED for (int k = 0; k < OUTPUTS; k++) {
        vstore_f32(pixels->out[k] + offset, sums[k], LANES);
    }
}

/* Points at `count` pixels of one row of an image, from `first` on. */
VEC_INLINE void point_at_row(char **pointers, const int count, const window_image *image, int64_t n,
                             int64_t row, int64_t first, const void *outside) {
    const uint64_t step = image->step[WINDOW_WIDTH];
    const bool has_row = row >= 0 && row < image->size[WINDOW_HEIGHT];
    const int64_t width = has_row ? image->size[WINDOW_WIDTH] : 0;
    uintptr_t pixel = (uintptr_t)image->data + n * image->step[WINDOW_BATCH] +
                      (uint64_t)row * image->step[WINDOW_HEIGHT] + first * step;
    if (first >= 0 && first + count <= width) {
        UNROLLED for (int j = 0; j < count; j++, pixel += step) {
            pointers[j] = (char *)pixel;
        }
        return;
    }
    ROLLED for (int j = 0; j < count; j++, pixel += step) {
        const bool is_inside = first + j >= 0 && first + j < width;
        pointers[j] = (char *)(is_inside ? pixel : (uintptr_t)outside);
    }
}

/* The tiles of two rows of image `n`, from row `h` on. */
VEC_INLINE void run_rows(const window *block, const channelwise_job *shared, int64_t n, int64_t h,
                         const int kernel, const int stride) {
    static vf32 zeros[SQUARE_CHANNELS / LANES]; /* not const, so that the file does not hold them */
    vf32 unread[SQUARE_CHANNELS / LANES];
    const channelwise_job job = *shared;
    const int64_t strips = block->out.channels / LANES;
    const int64_t ahead = block->in.step[WINDOW_WIDTH] * COLUMNS * stride;
    tile_pixels pixels;
    for (int64_t w = 0; w < block->out.size[WINDOW_WIDTH]; w += COLUMNS) {
        ROLLED for (int i = 0; i < (ROWS - 1) * stride + kernel; i++) {
            point_at_row(pixels.in[i], (COLUMNS - 1) * stride + kernel, &block->in, n,
                         h * stride - block->axis[WINDOW_HEIGHT].before + i,
                         w * stride - block->axis[WINDOW_WIDTH].before, zeros);
        }
        ROLLED for (int64_t i = 0; i < ROWS; i++) {
            point_at_row(pixels.out + i * COLUMNS, COLUMNS, &block->out, n, h + i, w, unread);
        }
        if (kernel > 3 || job.outgrows_cache) {
            ROLLED for (int64_t strip = 0; strip < strips; strip++) {
                tile(&pixels, &job, strip, ahead, kernel, stride, true);
            }
        } else {
            ROLLED for (int64_t strip = 0; strip < strips; strip++) {
                tile(&pixels, &job, strip, ahead, kernel, stride, false);
            }
        }
        for (int k = 0; job.activation > ACTIVATION_RELU6 && k < OUTPUTS; k++) {
            if (pixels.out[k] != (char *)unread) {
                activate_floats(job.activation, (float *)pixels.out[k], strips * LANES);
            }
        }
    }
}

typedef void rows_function(const window *block, const channelwise_job *job, int64_t n, int64_t h);

#define SQUARES(X) X(3, 1) X(3, 2) X(5, 1) X(7, 1)
#define X(kernel, stride)                                                                          \
    static void run_##kernel##_by_##stride(const window *block, const channelwise_job *job,        \
                                           int64_t n, int64_t h) {                                 \
        run_rows(block, job, n, h, kernel, stride);                                                \
    }
SQUARES(X)
#undef X

static rows_function *find_function(const window *block, int64_t taps) {
    const window_axis *depth = &block->axis[WINDOW_DEPTH];
    const window_axis *height = &block->axis[WINDOW_HEIGHT];
    const window_axis *width = &block->axis[WINDOW_WIDTH];
    const bool is_flat = depth->kernel == 1 && depth->before == 0 &&
                         block->in.size[WINDOW_DEPTH] == 1 && block->out.size[WINDOW_DEPTH] == 1;
    if (!is_flat || height->kernel != width->kernel || height->stride != width->stride ||
        height->dilation != 1 || width->dilation != 1 || width->weight_step != 1 ||
        taps != width->kernel * width->kernel) {
        return NULL;
    }
#define X(size, step) width->kernel == (size) && width->stride == (step) ? run_##size##_by_##step:
    return SQUARES(X) NULL;
#undef X
}

int64_t conv_run_squares(const window *block, const channelwise_job *job) {
    rows_function *run = find_function(block, job->taps);
    if (!run || block->out.channels < LANES) {
        return 0;
    }
    for (int64_t n = 0; n < block->out.size[WINDOW_BATCH]; n++) {
        for (int64_t h = 0; h < block->out.size[WINDOW_HEIGHT]; h += ROWS) {
            run(block, job, n, h);
        }
    }
    return block->out.channels / LANES * LANES;
}
