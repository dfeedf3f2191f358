/* The arithmetic of pools and depthwise convolutions, for any kernel. A vector holds channels of
 * one pixel, and a patch is a few vectors of a few pixels. */
#include "cpu/conv/conv.h"

enum { PIXELS = 4, MOST_VECTORS = 4 }; /* those of a lone pixel; the others have 2 each */

typedef struct {
    channelwise_job job;
    int64_t channels;
} patch_work;

/* `pixels` neighbours along the width, by `vectors` from `channel` on. */
FOR_EACH_SIZE void patch(const patch_work *work, const window_box *box, const char *in, char *out,
                         int64_t channel, const channelwise_kind kind, const int pixels,
                         const int vectors, int64_t lanes) {
    const window_run *depth = &box->run[WINDOW_DEPTH];
    const window_run *height = &box->run[WINDOW_HEIGHT];
    const window_run width = box->run[WINDOW_WIDTH];
    const channelwise_job job = work->job;
    const int64_t strip = channel / LANES;
    vf32 sums[PIXELS][MOST_VECTORS];
    UNROLLED for (int v = 0; v < vectors; v++) {
        UNROLLED for (int p = 0; p < pixels; p++) {
            sums[p][v] = kind == CHANNELWISE_CONV  ? job.bias[strip + v]
                         : kind == CHANNELWISE_MAX ? vsplat_f32(-INFINITY)
                                                   : (vf32){0};
        }
    }
    for (int64_t d = 0; d < depth->taps; d++) {
        for (int64_t h = 0; h < height->taps; h++) {
            int64_t offset = d * depth->tap_step + h * height->tap_step + channel * 4;
            int64_t tap = box->first_weight + d * depth->weight_step + h * height->weight_step;
            ROLLED for (int64_t w = 0; w < width.taps; w++) {
                UNROLLED for (int64_t v = 0; v < vectors; v++) {
                    vf32 weight = kind == CHANNELWISE_CONV
                                      ? job.strips[(strip + v) * job.taps + tap]
                                      : (vf32){0};
                    UNROLLED for (int p = 0; p < pixels; p++) {
                        vf32 x = vload_f32(in + offset + p * width.in_step + v * VEC_BYTES, lanes);
                        sums[p][v] = kind == CHANNELWISE_CONV  ? vfused_f32(x, weight, sums[p][v])
                                     : kind == CHANNELWISE_MAX ? vmaximum_f32(sums[p][v], x)
                                                               : sums[p][v] + x;
                    }
                }
                offset += width.tap_step;
                tap += width.weight_step;
            }
        }
    }
    const float divisor = job.counts_padding ? (float)box->padded_taps : (float)box->taps;
    const bool clamps = kind == CHANNELWISE_CONV && activation_clamps(job.activation);
    const bool divides = kind == CHANNELWISE_AVERAGE && box->taps > 0;
    UNROLLED for (int p = 0; p < pixels; p++) {
        UNROLLED for (int64_t v = 0; v < vectors; v++) {
            vf32 sum = sums[p][v];
            sum = clamps ? vclamp_as(job.activation, sum) : divides ? sum / divisor : sum;
            vstore_f32(out + p * width.out_step + channel * 4 + v * VEC_BYTES, sum, lanes);
        }
    }
}

VEC_INLINE void patch_channels(const patch_work *work, const window_box *box, const char *in,
                               char *out, const channelwise_kind kind, const int pixels,
                               const int vectors) {
    int64_t channel = 0;
    for (; work->channels - channel >= (int64_t)vectors * LANES;
         channel += (int64_t)vectors * LANES) {
        patch(work, box, in, out, channel, kind, pixels, vectors, LANES);
    }
    for (; channel < work->channels; channel += LANES) {
        patch(work, box, in, out, channel, kind, pixels, 1,
              cpu_least(LANES, work->channels - channel));
    }
    const activation_id activation = work->job.activation;
    for (int p = 0; kind == CHANNELWISE_CONV && activation > ACTIVATION_RELU6 && p < pixels; p++) {
        char *pixel = out + p * box->run[WINDOW_WIDTH].out_step;
        activate_floats(activation, (float *)pixel, work->channels);
    }
}

/* The last patch of a line overlaps the one before it. */
VEC_INLINE void run_line(const patch_work *work, const window_box *box, const char *in, char *out,
                         const channelwise_kind kind) {
    const window_run *width = &box->run[WINDOW_WIDTH];
    const bool is_short = width->count < PIXELS;
    for (int64_t next = 0; next < width->count; next += is_short ? 1 : PIXELS) {
        const int64_t w = is_short ? next : cpu_least(next, width->count - PIXELS);
        if (is_short) {
            patch_channels(work, box, in + w * width->in_step, out + w * width->out_step, kind, 1,
                           MOST_VECTORS);
        } else {
            patch_channels(work, box, in + w * width->in_step, out + w * width->out_step, kind,
                           PIXELS, 2);
        }
    }
}

static void run_box(void *ctx, const window_box *box) {
    const patch_work *work = ctx;
    const window_run *run = box->run;
    for (int64_t n = 0; n < run[WINDOW_BATCH].count; n++) {
        for (int64_t d = 0; d < run[WINDOW_DEPTH].count; d++) {
            for (int64_t h = 0; h < run[WINDOW_HEIGHT].count; h++) {
                const char *in = window_line_input(box, n, d, h);
                char *out = window_line_output(box, n, d, h);
                if (work->job.kind == CHANNELWISE_CONV) {
                    run_line(work, box, in, out, CHANNELWISE_CONV);
                } else if (work->job.kind == CHANNELWISE_MAX) {
                    run_line(work, box, in, out, CHANNELWISE_MAX);
                } else {
                    run_line(work, box, in, out, CHANNELWISE_AVERAGE);
                }
            }
        }
    }
}

void conv_run_patches(const window *block, const channelwise_job *job) {
    patch_work work = {*job, block->out.channels};
    window_visit_boxes(block, run_box, &work);
}
