#include "driver.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#define LIBRARY "libcuda.so.1"
#define MESSAGE_SIZE 512
#define OLDEST_DRIVER 12000

enum { UNTOUCHED, TOUCHED, RUNNING, FORKED };

const tenon_host *host;
driver_table driver;

static atomic_int state;
static pthread_mutex_t publish_lock = PTHREAD_MUTEX_INITIALIZER;

static const char *advice_on(CUresult result) {
    switch (result) {
    case CUDA_ERROR_STUB_LIBRARY:
        return ": the " LIBRARY " that was found is the toolkit's stub, not a driver; take its "
               "folder out of LD_LIBRARY_PATH";
    case CUDA_ERROR_NO_DEVICE:
        return ": the driver sees no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES";
    case CUDA_ERROR_NOT_INITIALIZED:
        return ": if this process was forked from one that had used CUDA, start it with exec";
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
        return ": the driver's PTX compiler is too old for the kernels; update the driver";
    case CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED:
        return ": a CUDA graph was being captured on this GPU, and that capture is now invalid";
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_MISALIGNED_ADDRESS:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_LAUNCH_FAILED:
        return ": earlier work on this GPU failed, and the process cannot use it again";
    default:
        return "";
    }
}

static void explain(const driver_table *table, CUresult result, const char *call, char *text,
                    size_t size) {
    const char *name = NULL;
    /* The stub fails this call as it does every other. */
    if (!table->GetErrorName || table->GetErrorName(result, &name) != CUDA_SUCCESS || !name) {
        name = result == CUDA_ERROR_STUB_LIBRARY ? "CUDA_ERROR_STUB_LIBRARY" : "an unknown error";
    }
    snprintf(text, size, "cuda: %s failed with %s (%d)%s", call, name, (int)result,
             advice_on(result));
}

static tenon_status check_with(const driver_table *table, CUresult result, const char *call) {
    if (result == CUDA_SUCCESS) {
        return TENON_OK;
    }
    char message[MESSAGE_SIZE];
    explain(table, result, call, message, sizeof message);
    tenon_status status = result == CUDA_ERROR_OUT_OF_MEMORY ? TENON_NO_MEMORY : TENON_DEVICE;
    host->fail(status, message);
    return status;
}

tenon_status driver_failure(CUresult result, const char *call) {
    return check_with(&driver, result, call);
}

bool logged(CUresult result, const char *call) {
    /* At exit the driver may be gone before the last tensor is, and has freed everything. */
    if (result != CUDA_SUCCESS && result != CUDA_ERROR_DEINITIALIZED) {
        char message[MESSAGE_SIZE];
        explain(&driver, result, call, message, sizeof message);
        host->log(TENON_LOG_WARN, message);
    }
    return result == CUDA_SUCCESS;
}

/* The build holds the kernels to what the first driver for CUDA 12 can read, whatever the toolkit.
 */
static tenon_status check_version(void *library, driver_table *table) {
    PFN_cuDriverGetVersion_v2020 get_version = dlsym(library, "cuDriverGetVersion");
    if (!get_version) {
        return FAIL(TENON_DEVICE, LIBRARY " has no cuDriverGetVersion, so it is no CUDA driver");
    }
    RETURN_IF_FAILED(check_with(table, get_version(&table->version), "cuDriverGetVersion"));
    if (table->version < OLDEST_DRIVER) {
        return FAIL(TENON_DEVICE,
                    "the driver (" LIBRARY ") supports CUDA %d.%d, and the kernels need CUDA "
                    "12.0; update it to 525 or later",
                    table->version / 1000, table->version % 1000 / 10);
    }
    return TENON_OK;
}

static tenon_status find_calls(void *library, driver_table *table) {
    /* Arrays, since pointers would have to be relocated in every process that loads the plugin. */
    static const struct {
        char name[36];
        uint16_t version;
        uint16_t offset;
    } calls[] = {
#define DRIVER_ROW(name, version) {"cu" #name, version, offsetof(driver_table, name)},
        DRIVER_CALLS(DRIVER_ROW)
#undef DRIVER_ROW
    };
    PFN_cuGetProcAddress_v12000 find = dlsym(library, "cuGetProcAddress_v2");
    if (!find) {
        return FAIL(TENON_DEVICE, LIBRARY " has no cuGetProcAddress_v2; update the driver");
    }
    for (size_t i = 0; i < sizeof calls / sizeof calls[0]; i++) {
        void *address = NULL;
        CUdriverProcAddressQueryResult found;
        CUresult result = find(calls[i].name, &address, calls[i].version,
                               CU_GET_PROC_ADDRESS_LEGACY_STREAM, &found);
        RETURN_IF_FAILED(check_with(table, result, "cuGetProcAddress"));
        if (!address) {
            return FAIL(TENON_DEVICE, LIBRARY " has no %s; update the driver", calls[i].name);
        }
        memcpy((char *)table + calls[i].offset, &address, sizeof address);
    }
    return TENON_OK;
}

static void mark_forked(void) {
    atomic_store(&state, FORKED);
}

/* From cuInit on, the driver has threads and mappings that a child does not inherit. */
static tenon_status watch_for_fork(void) {
    int expected = UNTOUCHED;
    if (atomic_compare_exchange_strong(&state, &expected, TOUCHED) &&
        pthread_atfork(NULL, NULL, mark_forked) != 0) {
        atomic_store(&state, UNTOUCHED);
        return FAIL(TENON_NO_MEMORY, "no memory for a fork handler");
    }
    return TENON_OK;
}

/* Racing threads each do all of this, which is harmless, so that no lock is held across dlopen. The
 * library is never closed: it may have started threads. */
static tenon_status open_driver(void) {
    void *library = dlopen(LIBRARY, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        return FAIL(TENON_DEVICE, "cannot open " LIBRARY " (%s); install NVIDIA's driver",
                    dlerror());
    }
    driver_table table = {.GetErrorName = dlsym(library, "cuGetErrorName")};
    RETURN_IF_FAILED(check_version(library, &table));
    RETURN_IF_FAILED(find_calls(library, &table));
    RETURN_IF_FAILED(watch_for_fork());
    /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): find_calls() sets fields by offset. */
    RETURN_IF_FAILED(check_with(&table, table.Init(0), "cuInit"));
    RETURN_IF_FAILED(
        check_with(&table, table.DeviceGetCount(&table.gpu_count), "cuDeviceGetCount"));
    if (table.gpu_count < 1) {
        return check_with(&table, CUDA_ERROR_NO_DEVICE, "cuDeviceGetCount");
    }
    pthread_mutex_lock(&publish_lock);
    if (atomic_load(&state) != RUNNING) {
        driver = table;
        atomic_store(&state, RUNNING);
    }
    pthread_mutex_unlock(&publish_lock);
    return TENON_OK;
}

bool driver_is_running(void) {
    return atomic_load_explicit(&state, memory_order_acquire) == RUNNING;
}

bool driver_was_forked(void) {
    return atomic_load(&state) == FORKED;
}

tenon_status start_driver(void) {
    if (driver_is_running()) {
        return TENON_OK;
    }
    if (driver_was_forked()) {
        return FAIL(TENON_DEVICE, "this process was forked after CUDA had started, and the driver "
                                  "does not survive a fork; fork before the first use of the GPU, "
                                  "or exec (in Python, the \"spawn\" start method)");
    }
    return open_driver();
}
