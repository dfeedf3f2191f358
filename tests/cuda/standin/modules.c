/* Modules, functions and launches, checked against the PTX that the real driver would get. */
#include "generated.h"
#include "state.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PARAMETER_LIMIT = 4096, GRID_YZ_LIMIT = 65535 };

struct CUfunc_st {
    CUmodule module;
};

struct CUmod_st {
    CUmodule next;
    const module_info *info;
    CUcontext context; /* NULL once unloaded */
    struct CUfunc_st functions[];
};

static CUmodule modules;
static const char *_Atomic last_kernel = "";

static const module_info *identify(const void *image) {
    for (const module_info *info = module_images; info->name; info++) {
        /* The header holds the size, so the comparison of the rest stays in bounds. */
        enum { HEADER_SIZE = 16 };
        if (memcmp(image, info->start, HEADER_SIZE) == 0 &&
            memcmp(image, info->start, info->end - info->start) == 0) {
            return info;
        }
    }
    return NULL;
}

/* The flags of a fat binary's first entry say whether it is packed in the way that came with CUDA
 * 12.4, which is that of every --compress-mode but `speed`. */
static bool can_unpack(const module_info *info) {
    enum { FLAGS_OFFSET = 56, NEWER_PACKING = 0x8000 };
    uint32_t flags = 0;
    memcpy(&flags, info->start + FLAGS_OFFSET, sizeof flags);
    return !(flags & NEWER_PACKING) || machine.driver_version >= 12040;
}

static CUresult load(CUmodule *out, const void *image) {
    const module_info *info = (uintptr_t)image % 8 == 0 ? identify(image) : NULL;
    if (!info) {
        return misuse(CUDA_ERROR_INVALID_IMAGE, "that is no aligned fat binary of this build");
    }
    if (!can_unpack(info)) {
        return CUDA_ERROR_INVALID_IMAGE;
    }
    if (info->cuda_version > machine.driver_version) {
        return CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
    }
    CUmodule module = calloc(1, sizeof *module + kernel_count * sizeof module->functions[0]);
    if (!module) {
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    module->next = modules;
    module->info = info;
    module->context = current_context();
    *out = modules = module;
    counts.modules++;
    return CUDA_SUCCESS;
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
    return DRIVER_CALL("cuModuleLoadData", NEEDS_CONTEXT, load(module, image));
}

static CUresult check_module(CUmodule module) {
    return module && module->context == current_context()
               ? CUDA_SUCCESS
               : misuse(CUDA_ERROR_INVALID_HANDLE, "that is no module of the current context");
}

static CUresult unload(CUmodule module) {
    CUresult result = check_module(module);
    if (result == CUDA_SUCCESS) {
        module->context = NULL;
        counts.modules--;
    }
    return result;
}

CUresult cuModuleUnload(CUmodule hmod) {
    return DRIVER_CALL("cuModuleUnload", NEEDS_CONTEXT | RELEASES, unload(hmod));
}

/* Lets a test see which kernels another process has used. */
static void log_kernel(const char *name) {
    const char *path = getenv("STANDIN_KERNEL_LOG");
    FILE *file = path ? fopen(path, "a") : NULL;
    if (file) {
        fprintf(file, "%s\n", name);
        fclose(file);
    }
}

static CUresult find_function(CUfunction *out, CUmodule module, const char *name) {
    if (check_module(module) != CUDA_SUCCESS) {
        return CUDA_ERROR_INVALID_HANDLE;
    }
    for (size_t i = 0; i < kernel_count; i++) {
        if (strcmp(kernels[i].name, name) == 0 &&
            strcmp(kernels[i].module, module->info->name) == 0) {
            module->functions[i].module = module;
            *out = &module->functions[i];
            log_kernel(name);
            return CUDA_SUCCESS;
        }
    }
    return misuse(CUDA_ERROR_NOT_FOUND, "%s.ptx has no kernel %s", module->info->name, name);
}

CUresult cuModuleGetFunction(CUfunction *hfunc, CUmodule hmod, const char *name) {
    return DRIVER_CALL("cuModuleGetFunction", NEEDS_CONTEXT, find_function(hfunc, hmod, name));
}

typedef struct {
    launch_shape shape;
    const kernel_info *kernel;
    _Alignas(16) unsigned char parameters[PARAMETER_LIMIT];
} queued_launch;

static void run_launch(const void *data) {
    const queued_launch *launch = data;
    const char *problem = run_grid(launch->kernel->code, &launch->shape, launch->kernel->cooperates,
                                   launch->parameters);
    if (problem) {
        fault(CUDA_ERROR_LAUNCH_FAILED, "%s", problem);
    }
}

static CUresult launch_kernel(CUfunction function, launch_shape shape, CUstream stream,
                              void **extra) {
    if (!function || check_module(function->module) != CUDA_SUCCESS) {
        return misuse(CUDA_ERROR_INVALID_HANDLE, "that is no function of the current context");
    }
    const kernel_info *kernel = &kernels[function - function->module->functions];
    if (shape.grid.x == 0 || shape.grid.y == 0 || shape.grid.z == 0 || shape.grid.x > INT32_MAX ||
        shape.grid.y > GRID_YZ_LIMIT || shape.grid.z > GRID_YZ_LIMIT || shape.block.x == 0 ||
        shape.block.x > kernel->most_threads || shape.block.y != 1 || shape.block.z != 1 ||
        (uint64_t)shape.shared_bytes + kernel->static_shared > SHARED_LIMIT) {
        return misuse(CUDA_ERROR_INVALID_VALUE, "%s: grid %u x %u x %u, %u threads, %u shared",
                      kernel->name, shape.grid.x, shape.grid.y, shape.grid.z, shape.block.x,
                      shape.shared_bytes);
    }
    if (!extra || extra[0] != CU_LAUNCH_PARAM_BUFFER_POINTER ||
        extra[2] != CU_LAUNCH_PARAM_BUFFER_SIZE || extra[4] != CU_LAUNCH_PARAM_END) {
        return misuse(CUDA_ERROR_INVALID_VALUE, "the stand-in takes one buffer of parameters");
    }
    size_t size = *(const size_t *)extra[3];
    if (size != kernel->parameter_size || size != kernel->code->parameter_size ||
        size > PARAMETER_LIMIT) {
        return misuse(CUDA_ERROR_INVALID_VALUE, "%s got %zu bytes of parameters; its PTX has %zu",
                      kernel->name, size, kernel->parameter_size);
    }
    static queued_launch launch;
    launch.shape = shape;
    launch.kernel = kernel;
    memcpy(launch.parameters, extra[1], size);
    counts.launches++;
    last_kernel = kernel->name;
    return queue_work(stream, kernel->name, run_launch, &launch,
                      offsetof(queued_launch, parameters) + size);
}

CUresult cuLaunchKernel(CUfunction f, unsigned gridDimX, unsigned gridDimY, unsigned gridDimZ,
                        unsigned blockDimX, unsigned blockDimY, unsigned blockDimZ,
                        unsigned sharedMemBytes, CUstream hStream, void **kernelParams,
                        void **extra) {
    launch_shape shape = {
        {gridDimX, gridDimY, gridDimZ}, {blockDimX, blockDimY, blockDimZ}, sharedMemBytes};
    return DRIVER_CALL("cuLaunchKernel", NEEDS_CONTEXT,
                       launch_kernel(f, shape, hStream, kernelParams ? NULL : extra));
}

const char *standin_last_kernel(void) {
    return last_kernel;
}
