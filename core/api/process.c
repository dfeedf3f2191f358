/* What happens when the library is loaded, and when the process forks. */
#include "registry/discovery.h"
#include "registry/loader.h"
#include "base/lock.h"
#include "tensor/pending.h"
#include "base/pool.h"
#include "base/thread.h"

static void prepare_fork(void) {
    core_lock();
    loader_before_fork();
}

static void continue_in_child(void) {
    thread_after_fork();
    pool_after_fork();
    pending_after_fork();
    loader_after_fork();
    lock_after_fork();
}

__attribute__((constructor)) static void start_library(void) {
    thread_make_key();
    discovery_locate_library();
    pthread_atfork(prepare_fork, core_unlock, continue_in_child);
}

const char *tenon_version(void) {
    return PACKAGE_VERSION;
}
