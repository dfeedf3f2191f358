/* Stands in for libm's functions within this plugin, and passes each call on to the real one. A
 * function that is not listed here is linked in the usual way, and libm with it. */
#include "cpu/libm.h"

#include <dlfcn.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

/* X(name, type) */
#define UNARY_FUNCTIONS(X)                                                                         \
    X(cos, double)                                                                                 \
    X(cosf, float)                                                                                 \
    X(cosh, double)                                                                                \
    X(exp, double)                                                                                 \
    X(expl, long double)                                                                           \
    X(floor, double)                                                                               \
    X(log, double)                                                                                 \
    X(log1p, double)                                                                               \
    X(sin, double)                                                                                 \
    X(sinf, float)                                                                                 \
    X(sinh, double)                                                                                \
    X(tanh, double)
#define BINARY_FUNCTIONS(X)                                                                        \
    X(atan2, double)                                                                               \
    X(fmax, double)                                                                                \
    X(fmin, double)                                                                                \
    X(fmod, double)                                                                                \
    X(fmodf, float)                                                                                \
    X(hypot, double)
#define ALL_FUNCTIONS(X) UNARY_FUNCTIONS(X) BINARY_FUNCTIONS(X) X(sincos, double)

#define X(name, type) FUNCTION_##name,
enum { ALL_FUNCTIONS(X) FUNCTION_COUNT };
#undef X

/* Racing threads store the same addresses. */
static _Atomic(void *) addresses[FUNCTION_COUNT];
static atomic_bool is_open;

bool cpu_needs_libm(const char *op, DLDataType dtype) {
    if (strcmp(op, "expression") == 0 || strcmp(op, "softmax") == 0) {
        return true;
    }
    op_id id = op_id_of(op);
    if (dtype.code == kDLComplex) {
        return id != OP_OTHER;
    }
    return (dtype.code == kDLFloat || dtype.code == kDLBfloat) &&
           (id == OP_SIN || id == OP_COS || id == OP_REM || id == OP_MOD || id == OP_FLOOR_DIV);
}

/* A child that is forked in the middle of a dlopen() dies in its own next one, so a thread that
 * forks and one that opens libm take turns. */
static _Atomic pthread_t turn_holder;

/* A waiter may be in a library's constructor, and so hold the dynamic linker's lock, which the
 * holder needs. Going ahead after a second breaks that circle. */
static void take_turn(void) {
    enum { TRIES = 1000, PAUSE_NS = 1000000 };
    const pthread_t self = pthread_self();
    for (int i = 0; i < TRIES; i++) {
        pthread_t holder = 0;
        if (atomic_compare_exchange_strong(&turn_holder, &holder, self) || holder == self) {
            return;
        }
        nanosleep(&(struct timespec){0, PAUSE_NS}, NULL);
    }
}

static void end_turn(void) {
    atomic_compare_exchange_strong(&turn_holder, &(pthread_t){pthread_self()}, 0);
}

static void after_fork_in_child(void) {
    turn_holder = 0;
}

static void watch_forks(void) {
    pthread_atfork(take_turn, end_turn, after_fork_in_child);
}

void cpu_prepare_libm(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
}

/* As if it were linked, the process's own function comes first. Opening a libm that a program was
 * started with would also look like a leak to LeakSanitizer. */
static void *find(const char *name, void **library) {
    void *address = dlsym(RTLD_DEFAULT, name);
    if (address) {
        return address;
    }
    *library = *library ? *library : dlopen("libm.so.6", RTLD_LAZY | RTLD_LOCAL);
    return *library ? dlsym(*library, name) : NULL;
}

static const char *find_all(void) {
#define X(name, type) #name,
    static const char names[][8] = {ALL_FUNCTIONS(X)};
#undef X
    void *library = NULL;
    for (int i = 0; i < FUNCTION_COUNT; i++) {
        void *address = find(names[i], &library);
        if (!address) {
            const char *reason = dlerror();
            return reason ? reason : "out of memory";
        }
        atomic_store_explicit(&addresses[i], address, memory_order_relaxed);
    }
    atomic_store_explicit(&is_open, true, memory_order_release);
    return NULL;
}

const char *cpu_open_libm(void) {
    if (atomic_load_explicit(&is_open, memory_order_acquire)) {
        return NULL;
    }
    take_turn();
    const char *reason = find_all();
    end_turn();
    return reason;
}

/* The second try is for a kernel that cpu_needs_libm() has overlooked. */
static void *address_of(int function) {
    cpu_open_libm();
    return atomic_load_explicit(&addresses[function], memory_order_relaxed);
}

#define REAL(name) ((__typeof__(&(name)))address_of(FUNCTION_##name))

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved */
#define X(name, type)                                                                              \
    type name(type x) {                                                                            \
        return REAL(name)(x);                                                                      \
    }
UNARY_FUNCTIONS(X)
#undef X

#define X(name, type)                                                                              \
    type name(type x, type y) {                                                                    \
        return REAL(name)(x, y);                                                                   \
    }
BINARY_FUNCTIONS(X)
#undef X

/* What gcc makes of a sine and a cosine of one angle. */
void sincos(double x, double *sine, double *cosine) {
    REAL(sincos)(x, sine, cosine);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
