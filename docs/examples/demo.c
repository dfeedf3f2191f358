/* A host program: one layer of a graph network, in which each node averages its neighbours'
 * features. It times the layer, and checks the result against plain C. It names no plugin. */
#include <math.h>
#include <stdio.h>
#include <tenon/tenon.h>
#include <time.h>

enum { NODES = 4096, NEIGHBOURS = 8, FEATURES = 512, CLASSES = 16, RUNS = 7 };

static float links[NODES][NODES], features[NODES][FEATURES], weights[FEATURES][CLASSES];
static float scores[NODES][CLASSES];

static void invent_data(void) {
    for (int node = 0; node < NODES; node++) {
        for (int i = 1; i <= NEIGHBOURS; i++) {
            links[node][(node * 31 + i * 509) % NODES] = 1.0F / NEIGHBOURS;
        }
        for (int i = 0; i < FEATURES; i++) {
            features[node][i] = (float)((node * 7 + i * i) % 101) / 50 - 1;
            weights[i][node % CLASSES] = (float)((i * 3 + node % CLASSES) % 17 - 8) / 32;
        }
    }
}

/* No copy is made. */
static tenon_status borrow(void *data, int64_t rows, int64_t columns, tenon_tensor **out) {
    DLTensor view = {data, {kDLCPU, 0}, 2, {kDLFloat, 32, 1}, (int64_t[]){rows, columns}, NULL, 0};
    return tenon_wrap(&view, 0, (tenon_hold){NULL, NULL}, out);
}

/* scores = elu(links @ features @ weights) */
static tenon_status run_layer(const tenon_op *elu) {
    tenon_tensor_scope *scope = tenon_scope_begin();
    tenon_tensor *x = TENON_MAKE(scope, borrow, features, NODES, FEATURES);
    x = TENON_MAKE(scope, tenon_matmul, TENON_MAKE(scope, borrow, links, NODES, NODES), x);
    x = TENON_MAKE(scope, tenon_matmul, x, TENON_MAKE(scope, borrow, weights, FEATURES, CLASSES));
    tenon_tensor *out = TENON_MAKE(scope, borrow, scores, NODES, CLASSES);
    TENON_DO(scope, tenon_call_into(elu, (const tenon_tensor *[]){x}, 1, NULL, &out, 1));
    return tenon_scope_end(scope, NULL, NULL);
}

static int agrees_with_plain_c(int node) {
    double sums[CLASSES] = {0};
    for (int other = 0; other < NODES; other++) {
        for (int i = 0; links[node][other] != 0 && i < FEATURES; i++) {
            for (int j = 0; j < CLASSES; j++) {
                sums[j] += (double)links[node][other] * features[other][i] * weights[i][j];
            }
        }
    }
    int agrees = 1;
    for (int j = 0; j < CLASSES; j++) {
        agrees &= fabs(scores[node][j] - (sums[j] > 0 ? sums[j] : expm1(sums[j]))) < 1e-4;
    }
    return agrees;
}

static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

int main(void) {
    invent_data();
    tenon_op *elu;
    tenon_status status =
        tenon_compile("select(x > 0, x, exp(x) - 1)", (const char *[]){"x"}, 1, &elu);
    double best = INFINITY;
    for (int run = 0; run < RUNS && status == TENON_OK; run++) {
        double start = milliseconds();
        status = run_layer(elu);
        best = fmin(best, milliseconds() - start);
    }
    tenon_op_free(elu);
    if (status != TENON_OK) {
        fprintf(stderr, "demo: %s\n", tenon_last_error());
        return 1;
    }
    for (int node = 0; node < NODES; node += 61) {
        if (!agrees_with_plain_c(node)) {
            fprintf(stderr, "demo: the scores of node %d are wrong\n", node);
            return 1;
        }
    }
    printf("%.2f ms at best of %d runs, with backend %s first; the scores agree with plain C\n",
           best, RUNS, tenon_backend_name(tenon_get_backend(kDLCPU)));
}
