/* Planning and running pools and depthwise convolutions. */
#include "cpu/conv/conv.h"

enum {
    LINE_CHANNELS = 16,         /* parts are whole cache lines, and so whole vectors */
    STAGED_CHANNELS = 32,       /* few, so that a block is whole planes of a plain image */
    STAGED_ELEMENTS = 32 << 10, /* of a block's input, which stays in the second-level cache */
    CACHED_ELEMENTS = 320 << 10,
    TAPS_PER_THREAD = 200 << 10,
    TASKS_PER_THREAD = 2,
};

typedef struct {
    window_tasks tasks;
    channelwise_job job;
} channelwise_plan;

/* Leaves out the first channels, which are whole vectors, and keeps `count`. */
static void narrow(window *block, channelwise_job *job, int64_t first, int64_t count) {
    block->in = window_channels(block->in, first, count);
    block->out = window_channels(block->out, first, count);
    if (job->kind == CHANNELWISE_CONV) {
        job->bias += first / LANES;
        job->strips += first / LANES * job->taps;
    }
}

static void run_task(void *ctx, int64_t task, int32_t worker) {
    const channelwise_plan *plan = ctx;
    const window_tasks *tasks = &plan->tasks;
    window block = window_block(tasks->whole, &tasks->cut, task / tasks->parts);
    channelwise_job job = plan->job;
    const int64_t first = task % tasks->parts * tasks->outputs;
    const int64_t count = cpu_least(tasks->outputs, block.out.channels - first);
    narrow(&block, &job, first, count);
    const window_image out = block.out;
    const window_image staged = window_stage_output(&out, window_output_buffer(tasks, worker));
    block.in = window_stage_input(&block.in, DTYPE_F32, window_input_buffer(tasks, worker));
    block.out = staged;
    const int64_t done = conv_run_squares(&block, &job);
    if (done < count) {
        narrow(&block, &job, done, count - done);
        conv_run_patches(&block, &job);
    }
    window_deliver(&out, &staged);
}

static void cut_channels(window_tasks *tasks, int64_t parts) {
    const int64_t channels = tasks->whole->out.channels;
    const int64_t lines = cpu_pieces(cpu_pieces(channels, LINE_CHANNELS), parts);
    tasks->inputs = tasks->outputs = cpu_least(lines * LINE_CHANNELS, channels);
    tasks->parts = cpu_pieces(channels, tasks->outputs);
}

tenon_status conv_run_channelwise(const window *whole, const channelwise_job *job,
                                  int32_t threads) {
    channelwise_plan plan = {{.whole = whole, .cut = window_uncut(whole), .working = DTYPE_F32},
                             *job};
    window_tasks *tasks = &plan.tasks;
    const int64_t channels = whole->out.channels;
    tasks->threads = window_threads(whole, (double)channels / TAPS_PER_THREAD, threads);
    const int64_t wanted = tasks->threads > 1 ? (int64_t)tasks->threads * TASKS_PER_THREAD : 1;
    const bool is_direct =
        window_is_direct(&whole->in, DTYPE_F32) && window_is_direct(&whole->out, DTYPE_F32);
    const double pixels =
        (double)window_volume(whole->in.size) + (double)window_volume(whole->out.size);
    plan.job.outgrows_cache = is_direct &&
                              whole->in.step[WINDOW_WIDTH] == channels * (int64_t)sizeof(float) &&
                              pixels * (double)channels > (double)CACHED_ELEMENTS * tasks->threads;
    cut_channels(tasks, cpu_pieces(channels, is_direct ? SQUARE_CHANNELS : STAGED_CHANNELS));
    for (bool can_halve = true; can_halve;) {
        const int64_t staged =
            cpu_greatest(window_reach(whole, &tasks->cut), window_volume(tasks->cut.size));
        const bool fits = is_direct || staged * tasks->inputs <= STAGED_ELEMENTS;
        const int64_t blocks = window_count_blocks(whole, &tasks->cut);
        if (fits && blocks * tasks->parts >= wanted) {
            break;
        }
        can_halve = window_halve(whole, &tasks->cut);
        if (!can_halve && blocks * tasks->parts < wanted) {
            cut_channels(tasks, cpu_pieces(wanted, blocks));
        }
    }
    return window_run_tasks(tasks, run_task, &plan);
}
