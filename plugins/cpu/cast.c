/* cast. A pair of dtypes that has no loop goes by way of others, and still rounds only once. */
#include "cpu/elementwise.h"

#include "common/fail.h"

static dtype_id part_of(dtype_id complex) {
    return complex == DTYPE_C64 ? DTYPE_F32 : DTYPE_F64;
}

static int is_half(dtype_id id) {
    return id == DTYPE_F16 || id == DTYPE_BF16;
}

/* The next dtype on the way. Each such step is exact, or else rounds to odd ahead of a half. */
static dtype_id waypoint(dtype_id from, dtype_id to) {
    if (from == DTYPE_BOOL) {
        return DTYPE_U8;
    }
    if (dtype_is_complex(from)) {
        return part_of(from);
    }
    if (is_half(from)) {
        return DTYPE_F32;
    }
    if (dtype_is_complex(to)) {
        return part_of(to);
    }
    return dtype_is_integer(from) && dtype_id_size(from) >= 4 ? DTYPE_F64 : DTYPE_F32;
}

void cpu_append_cast(cpu_program *program, int32_t input_count, dtype_id from, dtype_id to,
                     int32_t slot) {
    for (int32_t spare = program->slot_count - 1;; spare--) {
        cpu_loop last = cpu_active->find_cast(from, to, 0);
        dtype_id next = last ? to : waypoint(from, to);
        program->steps[program->step_count++] = (cpu_step){
            .loop = last ? last : cpu_active->find_cast(from, next, is_half(to)),
            .operands = {program->result},
            .slot = last ? slot : spare,
            .size = dtype_id_size(next),
        };
        program->result = input_count + program->step_count;
        program->cost += dtype_id_size(next);
        if (last) {
            return;
        }
        from = next;
    }
}

void cpu_convert(void *out, dtype_id to, const void *in, dtype_id from, int64_t count) {
    enum { BLOCK = 256 };
    cpu_loop loop = cpu_active->find_cast(from, to, 0);
    if (loop) {
        loop(out, in, NULL, NULL, count, 0);
        return;
    }
    _Alignas(64) char between[BLOCK * sizeof(double)];
    dtype_id next = waypoint(from, to);
    loop = cpu_active->find_cast(from, next, is_half(to));
    for (int64_t done = 0; done < count; done += BLOCK) {
        int64_t n = count - done < BLOCK ? count - done : BLOCK;
        loop(between, (const char *)in + done * dtype_id_size(from), NULL, NULL, n, 0);
        cpu_convert((char *)out + done * dtype_id_size(to), to, between, next, n);
    }
}

tenon_status cpu_cast_kernel(void *ctx, const tenon_kernel_args *args) {
    DLDataType source = args->inputs[0]->dtype;
    DLDataType target = args->outputs[0]->dtype;
    dtype_id from = dtype_id_of(source);
    dtype_id to = dtype_id_of(target);
    if (from != DTYPE_BOOL && memcmp(&source, &target, sizeof source) == 0) {
        return cpu_copy_kernel(ctx, args);
    }
    if (from == DTYPE_OTHER || to == DTYPE_OTHER) {
        char names[2][TENON_NAME_SIZE];
        return plugin_fail(cpu_host, TENON_UNSUPPORTED, "cast: no loop from the dtype %s to %s",
                           cpu_host->dtype_name(source, names[0]),
                           cpu_host->dtype_name(target, names[1]));
    }
    cpu_loop loop = cpu_active->find_cast(from, to, 0);
    if (loop) {
        return cpu_run_loop(args, loop, 0);
    }
    if (cpu_is_few(args->flat_count)) {
        cpu_convert(args->outputs[0]->data, to, args->inputs[0]->data, from, args->flat_count);
        return TENON_OK;
    }
    cpu_step steps[CPU_CAST_STEPS];
    cpu_program program = {.steps = steps, .slot_count = CPU_CAST_STEPS, .result = 1};
    cpu_append_cast(&program, 1, from, to, 0);
    return cpu_iterate(args, &program);
}
