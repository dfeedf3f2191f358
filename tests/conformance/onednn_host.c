/* A host with OpenMP of its own, for the plugin in docs/examples/onednn. Its argument names one
 * scenario, which ends the process with a message if something is wrong. */
#include <dirent.h>
#include <dlfcn.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <tenon/tenon.h>
#include <unistd.h>

/* Not every compiler that reads this file has <omp.h>. */
int omp_get_max_threads(void);
void omp_set_num_threads(int count);

enum { K = 150, N = 70, MANY_ROWS = 101 };

static tenon_tensor *weights;
static tenon_op *layer;
static atomic_bool stop;

static void require(int holds, int line) {
    if (!holds) {
        fprintf(stderr, "line %d failed; the last error is: %s\n", line, tenon_last_error());
        _exit(1);
    }
}

#define REQUIRE(condition) require(condition, __LINE__)
#define OK(call) REQUIRE((call) == TENON_OK)

/* Small integers, whose products and sums are exact. */
static tenon_tensor *matrix(int64_t rows, int64_t columns, int by_columns) {
    tenon_tensor *stored, *turned;
    const int64_t shape[] = {by_columns ? columns : rows, by_columns ? rows : columns};
    OK(tenon_empty((DLDevice){kDLCPU, 0}, (DLDataType){kDLFloat, 32, 1}, 2, shape, &stored));
    unsigned seed = (unsigned)rows;
    for (int64_t i = 0; i < rows * columns; i++) {
        ((float *)tenon_dltensor(stored)->data)[i] = (float)(rand_r(&seed) % 17 - 8);
    }
    if (!by_columns) {
        return stored;
    }
    OK(tenon_permute(stored, 0, NULL, &turned));
    tenon_release(stored);
    return turned;
}

static float at(const tenon_tensor *tensor, int64_t row, int64_t column) {
    const DLTensor *dl = tenon_dltensor(tensor);
    return ((const float *)dl->data)[row * dl->strides[0] + column * dl->strides[1]];
}

static void multiply(int64_t rows, int by_columns) {
    tenon_tensor *x = matrix(rows, K, by_columns), *product;
    OK(layer ? tenon_call(layer, (const tenon_tensor *[]){x}, 1, NULL, &product, 1)
             : tenon_matmul(x, weights, &product));
    for (int64_t i = 0; i < rows * N; i++) {
        float sum = 0;
        for (int64_t k = 0; k < K; k++) {
            sum += at(x, i / N, k) * at(weights, k, i % N);
        }
        REQUIRE(at(product, i / N, i % N) == sum);
    }
    tenon_release(product);
    tenon_release(x);
}

static void prepare(void) {
    const tenon_op *matmul;
    OK(tenon_find_op("matmul", &matmul));
    OK(tenon_prepare(matmul, (const tenon_tensor *[]){NULL, weights}, 2, NULL, &layer));
}

static int count_threads(void) {
    DIR *folder = opendir("/proc/self/task");
    REQUIRE(folder != NULL);
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        count += entry->d_name[0] != '.';
    }
    closedir(folder);
    return count;
}

static int is_open(void) {
    return dlopen("libdnnl.so.2", RTLD_LAZY | RTLD_NOLOAD) != NULL;
}

static uint64_t live_bytes(const tenon_allocator *allocator) {
    tenon_memory_stats stats = {.struct_size = sizeof stats};
    OK(tenon_allocator_stats(allocator, &stats));
    return stats.live_bytes;
}

static void lazy(void) {
    multiply(3, 0);
    REQUIRE(!is_open());
    const tenon_backend *backend;
    OK(tenon_find_backend("onednn", &backend));
    REQUIRE(is_open());
}

static void threads(void) {
    omp_set_num_threads(7);
    for (int32_t count = 1; count <= 3; count++) {
        OK(tenon_set_threads(TENON_THREAD, count, NULL));
        multiply(MANY_ROWS, 0);
        REQUIRE(count_threads() == count);
        REQUIRE(omp_get_max_threads() == 7);
    }
}

/* Each new shape builds a primitive, and there are more than a thread keeps. */
static void *keep_multiplying(void *unused) {
    for (int64_t i = 0; i < 40 || !stop; i++) {
        multiply(1 + i % 40, 0);
    }
    return unused;
}

/* libgomp hangs in the child of a thread that has led a team, if that thread starts another. */
static void forks(void) {
#pragma omp parallel num_threads(3)
    sched_yield();
    REQUIRE(count_threads() == 3);
    prepare();
    multiply(MANY_ROWS, 0);
    pthread_t other;
    REQUIRE(pthread_create(&other, NULL, keep_multiplying, NULL) == 0);
    for (int i = 0; i < 10; i++) {
        pid_t child = fork();
        if (child == 0) {
            alarm(60);
            multiply(MANY_ROWS + i, 0);
            _exit(0);
        }
        int status;
        REQUIRE(waitpid(child, &status, 0) == child && status == 0);
    }
    stop = 1;
    pthread_join(other, NULL);
}

static void callers(void) {
    prepare();
    stop = 1;
    pthread_t others[3];
    for (int i = 0; i < 3; i++) {
        REQUIRE(pthread_create(&others[i], NULL, keep_multiplying, NULL) == 0);
    }
    for (int i = 0; i < 3; i++) {
        pthread_join(others[i], NULL);
    }
}

static void repeats(void) {
    for (int i = 0; i < 5; i++) {
        multiply(4, 0);
        multiply(9, 0);
    }
}

static void memory(void) {
    const tenon_allocator *at_prepare;
    OK(tenon_find_allocator("system", &at_prepare));
    REQUIRE(at_prepare != tenon_get_allocator(kDLCPU));
    OK(tenon_set_allocator(kDLCPU, TENON_THREAD, at_prepare, NULL));
    prepare();
    OK(tenon_set_allocator(kDLCPU, TENON_THREAD, NULL, NULL));
    multiply(1, 0);
    uint64_t kept = live_bytes(at_prepare);
    REQUIRE(kept >= sizeof(float) * K * N);
    multiply(MANY_ROWS, 0);
    multiply(MANY_ROWS, 1);
    REQUIRE(live_bytes(at_prepare) == kept);
    tenon_op_free(layer);
    REQUIRE(live_bytes(at_prepare) == 0);
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {{"lazy", lazy},       {"threads", threads}, {"forks", forks},
                     {"callers", callers}, {"repeats", repeats}, {"memory", memory}};
    weights = matrix(K, N, 1);
    for (size_t i = 0; argc == 2 && i < sizeof scenarios / sizeof *scenarios; i++) {
        if (strcmp(argv[1], scenarios[i].name) == 0) {
            scenarios[i].run();
            return 0;
        }
    }
    return 2;
}
