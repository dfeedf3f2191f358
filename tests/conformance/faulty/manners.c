/* A float32 neg that is right, but may be rude to its host; and an op of its own beside it. */
#include "faulty.h"

#include <dlfcn.h>
#include <fenv.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <unistd.h>

static void *linger(void *unused) {
    sleep(planted("thread_lingers") ? 1000 : 1);
    return unused;
}

static void start_thread(void) {
    sigset_t all, earlier;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, planted("thread_takes_signals") ? NULL : &all, &earlier);
    pthread_t thread;
    pthread_create(&thread, NULL, linger, NULL);
    pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &earlier, NULL);
}

static void use_openmp(void) {
    void *runtime = dlopen("libgomp.so.1", RTLD_LAZY);
    int count = ((int (*)(void))dlsym(runtime, "omp_get_max_threads"))();
    void (*set)(int) = (void (*)(int))dlsym(runtime, "omp_set_num_threads");
    set(count + 1);
    if (planted("sound_openmp")) {
        set(count);
    }
}

static pid_t first_process;

static void at_first_call(void) {
    first_process = getpid();
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, SIGUSR1);
    if (planted("blocks_signal")) {
        pthread_sigmask(SIG_BLOCK, &one, NULL);
    } else if (planted("unsets_variable")) {
        unsetenv("PATH");
    } else if (planted("lowers_priority")) {
        sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0});
    } else if (planted("sets_openmp") || planted("sound_openmp")) {
        use_openmp();
    } else if (planted("thread_takes_signals") || planted("thread_lingers") ||
               planted("sound_thread")) {
        start_thread();
    }
}

static tenon_status negate(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, at_first_call);
    if (planted("hangs_after_fork") && getpid() != first_process) {
        pause();
    }
    if (planted("crashes_after_fork") && getpid() != first_process) {
        abort();
    }
    for (int64_t i = 0; i < count_of(args->outputs[0]); i++) {
        *float_at(args->outputs[0], i) = -*float_at(args->inputs[0], i);
    }
    if (planted("turns_traps_on")) {
        feenableexcept(FE_DIVBYZERO);
    }
    return TENON_OK;
}

static tenon_kernel lookup(void *ctx, const char *op, DLDataType dtype) {
    (void)ctx;
    return is_float32(dtype) && strcmp(op, "neg") == 0 ? negate : NULL;
}

static tenon_status refuse(void *ctx, const DLTensor *const *inputs, int32_t input_count,
                           const tenon_attrs *attrs, tenon_result *results) {
    (void)ctx, (void)inputs, (void)input_count, (void)attrs, (void)results;
    return host->fail(TENON_INVALID, "faulty.picky takes no such shape");
}

static tenon_status register_all(void) {
    if (planted("handles_signal")) {
        signal(SIGHUP, _exit);
    } else if (planted("sets_variable")) {
        setenv("MINE_THREADS", "1", 1);
    } else if (planted("thread_in_init")) {
        start_thread();
    } else if (planted("op_never_runs")) {
        const tenon_op_def def = {sizeof def, "faulty.picky", "", 1, 1, 1, 0, NULL, NULL, refuse};
        host->register_op(&def, NULL);
    }
    return register_kernels(kDLCPU, lookup);
}
