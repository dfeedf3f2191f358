#include "blas.h"

#include "blas_abi.h"
#include "memory.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/mman.h>

/* Batch axes that do not merge cost a call each. Beyond this, one launch of Tenon's kernel wins. */
enum { MOST_CALLS = 64 };

/* The versions of cuBLAS that blas_abi.h describes. */
enum { OLDEST_MAJOR = 12, NEWEST_MAJOR = 13 };

/* A handle has one stream at a time, so the lock covers setting it and queueing the work. */
struct blas_handle {
    blas_table calls;
    struct cublasContext *context;
    pthread_mutex_t lock;
};

static const char *library_name; /* NULL: any that can be found */
static atomic_bool is_absent;

tenon_status read_blas_option(void) {
    tenon_option_def def = {
        .struct_size = sizeof def,
        .name = "CUBLAS",
        .kind = TENON_OPTION_TEXT,
        .fallback = "auto",
        .help = "cuBLAS for matmul: auto (if it can be opened), off, or the library's name or path",
    };
    tenon_option_value value;
    RETURN_IF_FAILED(host->option(&def, &value));
    is_absent = strcasecmp(value.text, "off") == 0;
    library_name = strcasecmp(value.text, "auto") == 0 ? NULL : value.text;
    return TENON_OK;
}

const char *describe_blas(void) {
    return is_absent      ? "Tenon's own kernel"
           : library_name ? library_name
                          : "cuBLAS, if it can be opened";
}

/* Whether the dlopen() that has just failed lacked a descriptor, or may have lacked addresses. */
static bool met_shortage(void) {
    const size_t ample = (size_t)2 << 30; /* cuBLASLt alone takes hundreds of megabytes */
    const char *reason = dlerror();
    if (reason && (strstr(reason, strerror(EMFILE)) || strstr(reason, strerror(ENFILE)))) {
        return true;
    }
    void *room = mmap(NULL, ample, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return room == MAP_FAILED || munmap(room, ample) != 0;
}

/* A library needs a driver of its own major version of CUDA, or a later one. */
static void *open_newest_supported(bool *may_pass) {
    void *library = NULL;
    int major = driver.version / 1000 < NEWEST_MAJOR ? driver.version / 1000 : NEWEST_MAJOR;
    for (; !library && major >= OLDEST_MAJOR; major--) {
        char name[32];
        snprintf(name, sizeof name, "libcublas.so.%d", major);
        library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
        *may_pass |= !library && met_shortage();
    }
    return library;
}

/* Leaves `calls` empty if no library was asked for and none can be opened. That is remembered,
 * unless the cause is a shortage that may pass. */
static tenon_status open_library(blas_table *calls) {
    bool may_pass = false;
    void *library = library_name ? dlopen(library_name, RTLD_NOW | RTLD_LOCAL)
                                 : open_newest_supported(&may_pass);
    bool is_whole = library != NULL;
#define X(name) is_whole = is_whole && (calls->name = dlsym(library, #name));
    BLAS_CALLS(X)
#undef X
    if (is_whole) {
        return TENON_OK;
    }
    *calls = (blas_table){0};
    if (library_name) {
        return FAIL(
            TENON_DEVICE,
            "TENON_CUDA_CUBLAS: cannot use \"%s\" (%s); name a cuBLAS library, or set it to "
            "auto or off",
            library_name, dlerror());
    }
    host->log(
        TENON_LOG_INFO,
        "cuda: no libcublas that the driver supports can be opened; matmul uses Tenon's kernel");
    is_absent = !may_pass;
    return TENON_OK;
}

static tenon_status check_blas(const blas_table *calls, unsigned result, const char *call) {
    if (result == BLAS_SUCCESS) {
        return TENON_OK;
    }
    return FAIL(result == BLAS_ALLOC_FAILED ? TENON_NO_MEMORY : TENON_DEVICE,
                "%s failed with %s (%u); TENON_CUDA_CUBLAS=off does without cuBLAS", call,
                calls->cublasGetStatusName(result), result);
}

static tenon_status create_context(const gpu_scope *scope, struct blas_handle *blas) {
    const blas_table *calls = &blas->calls;
    if (calls->cublasCreate_v2(&blas->context) != BLAS_SUCCESS) {
        /* The usual cause is that the pool has kept all of the memory. */
        make_room(scope, DEVICE_MEMORY);
        RETURN_IF_FAILED(check_blas(calls, calls->cublasCreate_v2(&blas->context), "cublasCreate"));
    }
    unsigned result = calls->cublasSetMathMode(blas->context, BLAS_FULL_PRECISION);
    if (result != BLAS_SUCCESS) {
        calls->cublasDestroy_v2(blas->context);
    }
    return check_blas(calls, result, "cublasSetMathMode");
}

static tenon_status add_handle(const gpu_scope *scope, const blas_table *calls) {
    struct blas_handle *blas = malloc(sizeof *blas);
    if (!blas) {
        return FAIL(TENON_NO_MEMORY, "no host memory for a cuBLAS handle");
    }
    *blas = (struct blas_handle){*calls, NULL, PTHREAD_MUTEX_INITIALIZER};
    tenon_status status = create_context(scope, blas);
    if (status == TENON_OK) {
        atomic_store(&scope->gpu->blas, blas);
    } else {
        free(blas);
    }
    return status;
}

/* A new handle starts out on the legacy stream, so none is made while a capture bars that. */
static tenon_status need_handle(const gpu_scope *scope, struct blas_handle **out) {
    *out = atomic_load(&scope->gpu->blas);
    if (*out || is_captured(CU_STREAM_LEGACY)) {
        return TENON_OK;
    }
    blas_table calls;
    RETURN_IF_FAILED(open_library(&calls));
    if (!calls.cublasCreate_v2) {
        return TENON_OK;
    }
    /* Threads do not race to make one, since destroying the loser's would wait for the context. */
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    tenon_status status = scope->gpu->blas ? TENON_OK : add_handle(scope, &calls);
    pthread_mutex_unlock(&lock);
    *out = atomic_load(&scope->gpu->blas);
    return status;
}

/* A matrix as cuBLAS sees it: column-major, or the transpose of one that is. */
typedef struct {
    int32_t operand;
    unsigned form;
    int leading;
} blas_matrix;

/* Steps are in elements. A size of 1 goes with any step. */
static bool is_column_major(int64_t rows, int64_t columns, int64_t down, int64_t across,
                            int *leading) {
    across = columns == 1 ? rows : across;
    *leading = (int)across;
    return (rows == 1 || down == 1) && across >= rows && across <= INT32_MAX;
}

/* With `flips`, it describes the operand's transpose. */
static bool describe_matrix(const matmul_parameters *p, int32_t which, bool flips,
                            blas_matrix *out) {
    int64_t size = dtype_id_size(p->types[which]);
    int64_t rows = (int64_t)(which == 2 ? p->k : p->m);
    int64_t columns = (int64_t)(which == 1 ? p->k : p->n);
    int64_t down = p->row_steps[which] / size;
    int64_t across = p->column_steps[which] / size;
    out->operand = which;
    for (out->form = BLAS_AS_IS; out->form <= BLAS_TRANSPOSED; out->form++) {
        if ((out->form == BLAS_TRANSPOSED) != flips
                ? is_column_major(columns, rows, across, down, &out->leading)
                : is_column_major(rows, columns, down, across, &out->leading)) {
            return true;
        }
    }
    return false;
}

typedef struct {
    blas_matrix result, left, right;
    int m, n, k;
    cudaDataType result_type, operand_type;
    unsigned compute_type;
} blas_product;

/* Two operands of one dtype give that dtype, or else halves give f32 and int8 gives int32. */
static bool choose_types(const matmul_parameters *p, bool may_round, blas_product *out) {
    static const cudaDataType types[TYPE_COUNT] = {
        [DTYPE_F16] = CUDA_R_16F, [DTYPE_BF16] = CUDA_R_16BF, [DTYPE_F32] = CUDA_R_32F,
        [DTYPE_F64] = CUDA_R_64F, [DTYPE_C64] = CUDA_C_32F,   [DTYPE_C128] = CUDA_C_64F,
        [DTYPE_I8] = CUDA_R_8I,   [DTYPE_I32] = CUDA_R_32I,
    };
    dtype_id type = p->types[1];
    out->result_type = types[p->types[0]];
    out->operand_type = types[type];
    out->compute_type = type == DTYPE_F64 || type == DTYPE_C128 ? BLAS_COMPUTE_64F
                        : type == DTYPE_I8                      ? BLAS_COMPUTE_32I
                        : type == DTYPE_F32 && may_round        ? BLAS_COMPUTE_TF32
                                                                : BLAS_COMPUTE_32F;
    /* Nothing says whether cuBLAS wraps or saturates, so it gets no sum that could overflow. */
    bool is_exact = type == DTYPE_I8 && p->types[0] == DTYPE_I32 && p->k <= INT32_MAX / (128 * 128);
    return p->types[1] == p->types[2] &&
           (dtype_is_float(type) || dtype_is_complex(type) || is_exact);
}

/* cuBLAS takes int8 only where every matrix, and every column of one, is aligned to 4 bytes. */
static bool is_aligned(const DLTensor *const *tensors, const layout *batch,
                       const blas_matrix *matrix) {
    const DLTensor *tensor = tensors[matrix->operand];
    uint64_t size = dtype_size(tensor->dtype);
    uint64_t offsets = address_of(tensor) | matrix->leading * size;
    for (int32_t axis = 0; axis < batch->rank; axis++) {
        offsets |= (uint64_t)batch->axes[axis].strides[matrix->operand];
    }
    return (offsets & (size == 1 ? 3 : size - 1)) == 0;
}

/* A row-major c is a column-major transpose of c, which is b's transpose times a's. */
static bool plan_product(const DLTensor *const *tensors, const layout *batch,
                         const matmul_parameters *p, blas_product *out) {
    bool fits = p->k > 0 && (p->m | p->n | p->k | (uint64_t)batch->axes[0].size) <= INT32_MAX;
    for (int32_t i = 0; i < 3; i++) {
        fits = fits && batch->axes[0].strides[i] >= 0;
    }
    if (!fits || !describe_matrix(p, 0, true, &out->result)) {
        return false;
    }
    bool flips = out->result.form == BLAS_AS_IS;
    out->m = (int)(flips ? p->n : p->m);
    out->n = (int)(flips ? p->m : p->n);
    out->k = (int)p->k;
    return describe_matrix(p, flips ? 2 : 1, flips, &out->left) &&
           describe_matrix(p, flips ? 1 : 2, flips, &out->right) &&
           is_aligned(tensors, batch, &out->result) && is_aligned(tensors, batch, &out->left) &&
           is_aligned(tensors, batch, &out->right);
}

static unsigned queue_products(const struct blas_handle *blas, const DLTensor *const *tensors,
                               const layout *batch, const blas_product *plan, int64_t call) {
    void *data[3];
    long long strides[3];
    for (int32_t i = 0; i < 3; i++) {
        uint64_t address = address_of(tensors[i]);
        int64_t rest = call;
        for (int32_t axis = 1; axis < batch->rank; rest /= batch->axes[axis++].size) {
            address += rest % batch->axes[axis].size * batch->axes[axis].strides[i];
        }
        data[i] = (void *)(uintptr_t)address;
        strides[i] = batch->axes[0].strides[i] / (tensors[i]->dtype.bits / 8);
    }
    /* Each serves as a real number and as a complex one. */
    static const _Alignas(16) float one_float[2] = {1, 0};
    static const _Alignas(16) double one_double[2] = {1, 0};
    static const _Alignas(16) double zero[2] = {0, 0};
    static const _Alignas(16) int32_t one_integer = 1;
    const void *one = plan->compute_type == BLAS_COMPUTE_64F   ? (const void *)one_double
                      : plan->compute_type == BLAS_COMPUTE_32I ? (const void *)&one_integer
                                                               : one_float;
    const blas_matrix *left = &plan->left;
    const blas_matrix *right = &plan->right;
    return blas->calls.cublasGemmStridedBatchedEx(
        blas->context, left->form, right->form, plan->m, plan->n, plan->k, one, data[left->operand],
        plan->operand_type, left->leading, strides[left->operand], data[right->operand],
        plan->operand_type, right->leading, strides[right->operand], zero, data[0],
        plan->result_type, plan->result.leading, strides[0], (int)batch->axes[0].size,
        plan->compute_type, BLAS_ANY_ALGORITHM);
}

tenon_status multiply_with_blas(const gpu_scope *scope, const DLTensor *const *tensors,
                                const layout *batch, const matmul_parameters *p, bool may_round,
                                bool *is_done) {
    *is_done = false;
    int64_t calls = 1;
    for (int32_t axis = 1; axis < batch->rank; axis++) {
        calls *= batch->axes[axis].size;
    }
    blas_product plan;
    struct blas_handle *blas = NULL;
    if (!is_absent && calls <= MOST_CALLS && choose_types(p, may_round, &plan) &&
        plan_product(tensors, batch, p, &plan)) {
        RETURN_IF_FAILED(need_handle(scope, &blas));
    }
    if (!blas) {
        return TENON_OK;
    }
    pthread_mutex_lock(&blas->lock);
    const char *name = "cublasSetStream";
    /* Threads share the handle's workspace, and nothing says that cuBLAS tells their per-thread
     * streams apart. The legacy stream is ordered with all of those, both ways. */
    unsigned result =
        blas->calls.cublasSetStream_v2(blas->context, stream_for_any_thread(scope->stream));
    for (int64_t call = 0; call < calls && result == BLAS_SUCCESS; call++) {
        name = "cublasGemmStridedBatchedEx";
        result = queue_products(blas, tensors, batch, &plan, call);
        if (result == BLAS_ALLOC_FAILED) {
            make_room(scope, DEVICE_MEMORY);
            result = queue_products(blas, tensors, batch, &plan, call);
        }
    }
    pthread_mutex_unlock(&blas->lock);
    /* Such as bf16 on a GPU that has none. Tenon's kernel then writes all of the result. */
    if (result == BLAS_NOT_SUPPORTED || result == BLAS_ARCH_MISMATCH) {
        return TENON_OK;
    }
    *is_done = true;
    return check_blas(&blas->calls, result, name);
}
