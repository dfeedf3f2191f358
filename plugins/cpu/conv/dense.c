/* Planning and running a dense convolution on linear's tiles, whose rows are pixels.
 *
 * A task is a block of pixels and some panels. For each slice of the inputs it lists the block's
 * boxes, and then takes one panel at a time through all of them, while the next one is fetched. */
#include "cpu/conv/conv.h"

enum {
    PANEL_STRIPS = VEC_REGISTERS == 32 ? 4 : 2, /* those of the widest tile */
    LISTED_PIXELS = 512,
    LISTED_BOXES = 25,
    LISTED_TAPS = 64,
    BLOCK_PIXELS = 4 * LISTED_PIXELS,
    BLOCK_FLOATS = 128 << 10, /* of a block's inputs and outputs: half the second-level cache */
    FEW_BYTES = VEC_BYTES == 64 ? 272 << 10 : 72 << 10, /* of weights: a quarter of that cache */
    STAGED_OUTPUTS = 256, /* the channels of a task whose output is staged */
    PRODUCTS_PER_THREAD = 1 << 20,
    TASKS_PER_THREAD = 2,
};

typedef struct {
    window_tasks tasks;
    const conv_weights *weights;
    activation_id activation;
    int64_t panels, width; /* of a group, and the strips of each but the last */
    int64_t blocks;
    bool is_cut_by_panels; /* weights outweigh inputs, so each thread's tasks keep to few panels */
} dense_plan;

/* One slice of a task. */
typedef struct {
    const dense_plan *plan;
    int64_t group, slice;
    int64_t words; /* that a pixel has in the slice */
    int64_t first_panel, end_panel;
    int64_t pixel_count, box_count;
    const char *inputs[LISTED_PIXELS];
    float *outputs[LISTED_PIXELS];
    window_box boxes[LISTED_BOXES];
    int64_t box_pixels[LISTED_BOXES];
} pixel_list;

/* `block` lacks the taps. Those along the width are one, if their inputs and weights adjoin. */
static void multiply_box(const pixel_list *list, const window_box *box, linear_block block,
                         activation_id activation) {
    const window_run *depth = &box->run[WINDOW_DEPTH];
    const window_run *height = &box->run[WINDOW_HEIGHT];
    const window_run *width = &box->run[WINDOW_WIDTH];
    const int64_t tap_bytes = list->words * VEC_BYTES;
    const bool adjoin = width->weight_step == 1 && width->tap_step == 4 * list->words;
    const linear_tiles *tiles = linear_float_tiles(list->plan->weights->form);
    linear_tap taps[LISTED_TAPS];
    block.taps = taps;
    block.tap_count = 0;
    block.words = adjoin ? width->taps * list->words : list->words;
    block.activation = ACTIVATION_NONE;
    for (int64_t d = 0; d < depth->taps; d++) {
        for (int64_t h = 0; h < height->taps; h++) {
            for (int64_t w = 0; w < (adjoin ? 1 : width->taps); w++) {
                if (block.tap_count == LISTED_TAPS) {
                    linear_multiply(tiles, &block);
                    block.bias = NULL;
                    block.tap_count = 0;
                }
                const int64_t tap = box->first_weight + d * depth->weight_step +
                                    h * height->weight_step + w * width->weight_step;
                taps[block.tap_count++] =
                    (linear_tap){d * depth->tap_step + h * height->tap_step + w * width->tap_step,
                                 tap * tap_bytes};
            }
        }
    }
    block.activation = activation;
    linear_multiply(tiles, &block);
}

static void multiply_list(pixel_list *list) {
    const dense_plan *plan = list->plan;
    const conv_weights *weights = plan->weights;
    const bool is_last = list->slice == weights->slices - 1;
    const int64_t step = weights->step * VEC_BYTES;
    int64_t largest = 0;
    for (int64_t i = 1; i < list->box_count; i++) {
        largest = list->box_pixels[i] > list->box_pixels[largest] ? i : largest;
    }
    for (int64_t panel = list->first_panel; panel < list->end_panel; panel++) {
        const int64_t strip = panel * plan->width;
        const bool wraps = panel + 1 == list->end_panel;
        const int64_t next = wraps ? list->first_panel * plan->width : strip + plan->width;
        const float *bias = (const float *)&weights->bias[list->group * weights->strips + strip];
        linear_block block = {
            .inputs = list->inputs,
            .outputs = list->outputs,
            .columns = cpu_least(plan->width * LANES, weights->outputs - strip * LANES),
            .first_column = (panel - list->first_panel) * plan->width * LANES,
            .weights = {.values = (char *)conv_strip(weights, list->group, list->slice, strip),
                        .step = step},
            .next = {.bytes = step, .step = step}};
        if (!wraps || !is_last) {
            block.next.data = (char *)conv_strip(weights, list->group, list->slice + wraps, next);
        }
        for (int64_t i = 0; i < list->box_count; i++) {
            block.rows = list->box_pixels[i];
            block.bias = list->slice == 0 ? bias : NULL;
            block.next.strips = i == largest && block.next.data ? plan->width : 0;
            multiply_box(list, &list->boxes[i], block,
                         is_last ? plan->activation : ACTIVATION_NONE);
            block.inputs += block.rows;
            block.outputs += block.rows;
        }
    }
    list->pixel_count = list->box_count = 0;
}

static void list_line(pixel_list *list, const window_box *box, const char *in, char *out,
                      bool is_first) {
    const window_run width = box->run[WINDOW_WIDTH];
    for (int64_t done = 0, count; done < width.count; done += count) {
        if (list->pixel_count == LISTED_PIXELS || (is_first && list->box_count == LISTED_BOXES)) {
            multiply_list(list);
        }
        if (is_first || list->box_count == 0) {
            list->boxes[list->box_count] = *box;
            list->box_pixels[list->box_count++] = 0;
            is_first = false;
        }
        count = cpu_least(width.count - done, LISTED_PIXELS - list->pixel_count);
        const char **inputs = list->inputs + list->pixel_count;
        float **outputs = list->outputs + list->pixel_count;
#pragma omp simd
        for (int64_t i = 0; i < count; i++) {
            inputs[i] = in + (done + i) * width.in_step;
            outputs[i] = (float *)(out + (done + i) * width.out_step);
        }
        list->pixel_count += count;
        list->box_pixels[list->box_count - 1] += count;
    }
}

static void list_box(void *ctx, const window_box *box) {
    const window_run *run = box->run;
    for (int64_t n = 0; n < run[WINDOW_BATCH].count; n++) {
        for (int64_t d = 0; d < run[WINDOW_DEPTH].count; d++) {
            for (int64_t h = 0; h < run[WINDOW_HEIGHT].count; h++) {
                list_line(ctx, box, window_line_input(box, n, d, h),
                          window_line_output(box, n, d, h), n + d + h == 0);
            }
        }
    }
}

static void run_group(pixel_list *list, const window *block, int32_t worker) {
    const conv_weights *weights = list->plan->weights;
    const window_tasks *tasks = &list->plan->tasks;
    const int64_t first = list->first_panel * list->plan->width * LANES;
    const int64_t count =
        cpu_least(list->end_panel * list->plan->width * LANES, weights->outputs) - first;
    const window_image out =
        window_channels(block->out, list->group * weights->outputs + first, count);
    window staged = *block;
    staged.out = window_stage_output(&out, window_output_buffer(tasks, worker));
    for (list->slice = 0; list->slice < weights->slices; list->slice++) {
        const int64_t start = list->slice * weights->depth;
        const int64_t depth = cpu_least(weights->depth, weights->inputs - start);
        list->words = conv_words(weights, depth);
        const window_image in =
            window_channels(block->in, list->group * weights->inputs + start, depth);
        staged.in = window_stage_input(&in, tasks->working, window_input_buffer(tasks, worker));
        list->pixel_count = list->box_count = 0;
        window_visit_boxes(&staged, list_box, list);
        multiply_list(list);
    }
    window_deliver(&out, &staged.out);
}

/* The parts of the channels share the panels of all groups evenly. */
static void run_task(void *ctx, int64_t task, int32_t worker) {
    const dense_plan *plan = ctx;
    const window_tasks *tasks = &plan->tasks;
    const int64_t panels = plan->panels;
    const int64_t part = plan->is_cut_by_panels ? task / plan->blocks : task % tasks->parts;
    const int64_t number = plan->is_cut_by_panels ? task % plan->blocks : task / tasks->parts;
    const window block = window_block(tasks->whole, &tasks->cut, number);
    const int64_t all = plan->weights->groups * panels;
    const int64_t end = (part + 1) * all / tasks->parts;
    pixel_list list;
    list.plan = plan;
    for (int64_t next = part * all / tasks->parts; next < end;
         next += list.end_panel - list.first_panel) {
        list.group = next / panels;
        list.first_panel = next % panels;
        list.end_panel = cpu_least(panels, list.first_panel + end - next);
        run_group(&list, &block, worker);
    }
}

/* The outputs of one group that a task has at most. */
static int64_t task_outputs(const dense_plan *plan) {
    const int64_t panels = cpu_pieces(plan->weights->groups * plan->panels, plan->tasks.parts);
    return cpu_least(panels * plan->width * LANES, plan->weights->outputs);
}

/* A panel is as wide as the widest tile. Few weights are better one panel, whose tiles write the
 * outputs in the order of memory, unless the tasks have to share the panels. */
static void cut_panels(dense_plan *plan, bool are_shared) {
    const conv_weights *weights = plan->weights;
    const bool are_few = weights->strips * weights->step * VEC_BYTES <= FEW_BYTES;
    plan->panels = are_few && !are_shared ? 1 : cpu_pieces(weights->strips, PANEL_STRIPS);
    plan->width = cpu_pieces(weights->strips, plan->panels);
}

static void make_plan(dense_plan *plan, int32_t threads) {
    const conv_weights *weights = plan->weights;
    window_tasks *tasks = &plan->tasks;
    const window *whole = tasks->whole;
    const bool is_staged = !window_is_direct(&whole->out, DTYPE_F32);
    const double products =
        (double)(weights->inputs + 1) * (double)(weights->groups * weights->strips * LANES);
    tasks->threads = window_threads(whole, products / PRODUCTS_PER_THREAD, threads);
    tasks->inputs = weights->depth;
    const int64_t stages = is_staged ? cpu_pieces(weights->outputs, STAGED_OUTPUTS) : 1;
    tasks->parts = stages > 1 ? weights->groups * stages : 1;
    plan->is_cut_by_panels = weights->taps * weights->outputs > window_volume(whole->in.size);
    cut_panels(plan, stages > 1 || (tasks->threads > 1 && plan->is_cut_by_panels));
    /* Outputs come back for the next slice, and inputs for the next panel. */
    const int64_t kept = weights->slices > 1 || is_staged ? task_outputs(plan) : 0;
    for (bool can_halve = true; can_halve;) {
        const int64_t pixels = window_volume(tasks->cut.size);
        const int64_t floats =
            window_reach(whole, &tasks->cut) * conv_words(weights, weights->depth) + pixels * kept;
        can_halve = (pixels > BLOCK_PIXELS || (floats > BLOCK_FLOATS && pixels > 128)) &&
                    window_halve(whole, &tasks->cut);
    }
    /* For the threads, cut whichever the tasks would otherwise each read more of. */
    const int64_t wanted = tasks->threads > 1 ? (int64_t)tasks->threads * TASKS_PER_THREAD : 1;
    const int64_t panels = weights->groups * plan->panels;
    while (window_count_blocks(whole, &tasks->cut) * tasks->parts < wanted) {
        const bool has_panels = 2 * tasks->parts <= panels;
        if ((has_panels && plan->is_cut_by_panels) || !window_halve(whole, &tasks->cut)) {
            if (!has_panels) {
                break;
            }
            tasks->parts *= 2;
        }
    }
    tasks->outputs = task_outputs(plan);
    plan->blocks = window_count_blocks(whole, &tasks->cut);
}

tenon_status conv_run_dense(const window *whole, const conv_weights *weights,
                            activation_id activation, int32_t threads) {
    dense_plan plan = {.tasks = {.whole = whole,
                                 .cut = window_uncut(whole),
                                 .working = linear_dtype_of(weights->form)},
                       .weights = weights,
                       .activation = activation};
    make_plan(&plan, threads);
    return window_run_tasks(&plan.tasks, run_task, &plan);
}
