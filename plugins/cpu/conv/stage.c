/* Moving a block of an image to and from a buffer with its channels last, and running tasks that
 * do. */
#include "cpu/conv/window.h"
#include "cpu/strided/patch.h"

static int64_t float_bytes(int64_t count) {
    return cpu_whole_cache_lines(count * (int64_t)sizeof(float) + CPU_PATCH_MARGIN);
}

/* After the floats is room for the same in a narrower dtype. A window over a broadcast image can
 * span more than any memory, and then its size must fail to be allocated, and not wrap. */
int64_t window_stage_bytes(dtype_id dtype, int64_t count) {
    count = cpu_least(count, INT64_C(1) << 46);
    return float_bytes(count) + (dtype == DTYPE_F32 ? 0 : float_bytes(count / 2));
}

static window_image place(const window_image *image, dtype_id working, char *buffer) {
    window_image staged = *image;
    if (!window_is_direct(image, working)) {
        staged.data = buffer;
        staged.dtype = working;
        staged.channel_step = dtype_id_size(working);
        int64_t step = image->channels * staged.channel_step;
        for (int32_t i = WINDOW_WIDTH; i >= 0; step *= image->size[i--]) {
            staged.step[i] = step;
        }
    }
    return staged;
}

window_image window_stage_output(const window_image *image, char *buffer) {
    return place(image, DTYPE_F32, buffer);
}

/* The lines of an image's pixels, as long as its strides allow. */
typedef struct {
    cpu_axes axes;
    int64_t count, length, step;
} pixel_lines;

static void find_lines(const window_image *image, pixel_lines *lines) {
    lines->axes.count = 0;
    for (int32_t i = 0; i < WINDOW_AXES; i++) {
        cpu_add_axis(&lines->axes, (cpu_axis){image->size[i], image->step[i], 0});
    }
    cpu_join_axes(&lines->axes);
    lines->length = lines->axes.axis[lines->axes.count - 1].size;
    lines->step = lines->axes.axis[lines->axes.count - 1].in;
    lines->count = window_volume(image->size) / lines->length;
}

static char *start_of(const window_image *image, const pixel_lines *lines, int64_t line) {
    return image->data +
           cpu_find_place(&lines->axes, lines->axes.count - 1, lines->length, line).in;
}

window_image window_stage_input(const window_image *image, dtype_id working, char *buffer) {
    if (!window_is_direct(image, working) && window_volume(image->size) > 0 &&
        image->channels > 0) {
        const cpu_format format = cpu_format_of(image->dtype, working);
        pixel_lines lines;
        find_lines(image, &lines);
        for (int64_t line = 0; line < lines.count; line++) {
            cpu_patch patch = {start_of(image, &lines, line), lines.length, lines.step,
                               image->channels, image->channel_step};
            int64_t done = line * lines.length * image->channels;
            cpu_read_patch(buffer + done * format.working_size, &patch, &format);
        }
    }
    return place(image, working, buffer);
}

/* Of the two movers only `gather` transposes with vectors. It gets a few planes at a time, since
 * the CPU can follow only so many streams. */
static void write_planes(const window_image *image, char *to, char *from, int64_t pixels) {
    const int32_t size = dtype_id_size(image->dtype);
    const int64_t planes = 64 / size;
    for (int64_t done = 0, count; done < image->channels; done += count) {
        count = image->channels - done < 2 * planes ? image->channels - done : planes;
        cpu_grid turned = {from + done * size, size, image->channels * size};
        cpu_active->movers->gather(to + done * image->channel_step, image->channel_step, &turned,
                                   count, pixels, size);
    }
}

void window_deliver(const window_image *image, const window_image *staged) {
    if (window_is_direct(image, DTYPE_F32)) {
        return;
    }
    const int64_t pixels = window_volume(image->size);
    const int32_t size = dtype_id_size(image->dtype);
    const int64_t pitch = image->channels * size;
    char *from = staged->data;
    if (image->dtype != DTYPE_F32) {
        from += float_bytes(pixels * image->channels);
        cpu_convert(from, image->dtype, staged->data, DTYPE_F32, pixels * image->channels);
    }
    pixel_lines lines;
    find_lines(image, &lines);
    for (int64_t line = 0; line < lines.count; line++, from += lines.length * pitch) {
        char *to = start_of(image, &lines, line);
        if (lines.step == size) {
            write_planes(image, to, from, lines.length);
        } else {
            cpu_grid grid = {to, lines.step, image->channel_step};
            cpu_active->movers->scatter(from, pitch, &grid, lines.length, image->channels, size);
        }
    }
}

tenon_status window_run_tasks(window_tasks *tasks, tenon_task task, void *ctx) {
    const window *whole = tasks->whole;
    const int64_t reach = window_reach(whole, &tasks->cut);
    const int64_t pixels = window_volume(tasks->cut.size);
    if (!window_is_direct(&whole->in, tasks->working)) {
        tasks->input_bytes = window_stage_bytes(whole->in.dtype, reach * tasks->inputs);
    }
    tasks->worker_bytes = tasks->input_bytes;
    if (!window_is_direct(&whole->out, DTYPE_F32)) {
        tasks->worker_bytes += window_stage_bytes(whole->out.dtype, pixels * tasks->outputs);
    }
    const int64_t count = window_count_blocks(whole, &tasks->cut) * tasks->parts;
    const int32_t threads = (int32_t)cpu_least(tasks->threads, count);
    tasks->scratch = cpu_host->acquire_scratch((size_t)(threads * tasks->worker_bytes));
    if (!tasks->scratch) {
        return TENON_NO_MEMORY;
    }
    cpu_host->parallel_for(threads, count, task, ctx);
    cpu_host->release_scratch(tasks->scratch);
    return TENON_OK;
}
