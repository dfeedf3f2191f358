#include "launch.h"

#include "memory.h"

#include <inttypes.h>
#include <stdio.h>

/* Each module's compressed PTX, which the build puts in images.c. */
#define X(name) extern const unsigned char name##_image[] __attribute__((visibility("hidden")));
MODULES(X)
#undef X

static const void *image_of(module_id module) {
    switch (module) {
#define X(name)                                                                                    \
    case MODULE_##name:                                                                            \
        return name##_image;
        MODULES(X)
#undef X
    default:
        return NULL;
    }
}

/* Loading and launching take device memory too, and the pool may have kept all of it. This is
 * RETURN_IF_FAILED(CALL(...)), with a trim and a second try if memory ran out. */
#define CALL_WITH_ROOM_OR_RETURN(scope, name, ...)                                                 \
    do {                                                                                           \
        CUresult result = driver.name(__VA_ARGS__);                                                \
        if (result == CUDA_ERROR_OUT_OF_MEMORY) {                                                  \
            make_room(scope, DEVICE_MEMORY);                                                       \
            result = driver.name(__VA_ARGS__);                                                     \
        }                                                                                          \
        RETURN_IF_FAILED(checked(result, "cu" #name));                                             \
    } while (0)

/* No lock is held while the driver compiles, which can take seconds and opens libraries. */
static tenon_status need_module(const gpu_scope *scope, module_id id, CUmodule *out) {
    gpu_state *gpu = scope->gpu;
    *out = atomic_load(&gpu->modules[id]);
    if (*out) {
        return TENON_OK;
    }
    CUmodule loaded = NULL;
    CALL_WITH_ROOM_OR_RETURN(scope, ModuleLoadData, &loaded, image_of(id));
    if (atomic_compare_exchange_strong(&gpu->modules[id], out, loaded)) {
        *out = loaded;
    } else {
        CALL_QUIETLY(ModuleUnload, loaded);
    }
    return TENON_OK;
}

static tenon_status find_function(const gpu_scope *scope, kernel_id kernel, dtype_id type,
                                  CUfunction *out) {
    static const struct {
        char name[20];
        module_id module;
    } kernels[KERNEL_COUNT] = {
#define X(ID, name, module) [KERNEL_##ID] = {#name, MODULE_##module},
        KERNELS(X)
#undef X
#define X(name) [KERNEL_FLAT_##name] = {#name, MODULE_flat},
            FLAT_OPS(X)
#undef X
    };
#define X(ID, suffix, code, bits) "_" #suffix,
    static const char suffixes[TYPE_COUNT][8] = {COMMON_DTYPES(X) ""};
#undef X
    char name[sizeof kernels[0].name + sizeof suffixes[0]];
    snprintf(name, sizeof name, "%.19s%.7s", kernels[kernel].name, suffixes[type]);
    CUmodule module = NULL;
    RETURN_IF_FAILED(need_module(scope, kernels[kernel].module, &module));
    CALL_WITH_ROOM_OR_RETURN(scope, ModuleGetFunction, out, module, name);
    atomic_store(&scope->gpu->functions[kernel][type], *out);
    return TENON_OK;
}

tenon_status launch(const gpu_scope *scope, launch_plan plan, const void *parameters, size_t size) {
    CUfunction function = atomic_load(&scope->gpu->functions[plan.kernel][plan.type]);
    if (!function) {
        RETURN_IF_FAILED(find_function(scope, plan.kernel, plan.type, &function));
    }
    if (plan.blocks > INT32_MAX) {
        return FAIL(TENON_INVALID,
                    "this needs %" PRIu64 " blocks, more than a launch can have; "
                    "split the tensor",
                    plan.blocks);
    }
    /* Unlike a list of pointers, a buffer has its size checked by the driver. */
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, (void *)parameters,
                     CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_END};
    CALL_WITH_ROOM_OR_RETURN(scope, LaunchKernel, function, (unsigned)plan.blocks,
                             plan.parts ? plan.parts : 1, 1,
                             plan.threads ? plan.threads : BLOCK_THREADS, 1, 1, plan.shared_bytes,
                             scope->stream, NULL, extra);
    return TENON_OK;
}
