/* What happens when the library is loaded, and when the process forks or ends. */
#include "api/profile.h"
#include "base/libraries.h"
#include "base/lock.h"
#include "base/pool.h"
#include "base/thread.h"
#include "call/device_time.h"
#include "registry/discovery.h"
#include "registry/loader.h"
#include "registry/op.h"
#include "tensor/pending.h"

static void prepare_fork(void) {
    core_lock();
    linker_before_fork();
}

static void continue_in_child(void) {
    thread_after_fork();
    pool_after_fork();
    pending_after_fork();
    profile_after_fork();
    device_spans_after_fork();
    loader_after_fork();
    linker_after_fork();
    lock_after_fork();
}

__attribute__((constructor)) static void start_library(void) {
    thread_make_key();
    discovery_locate_library();
    loader_offer(tenon_host_services());
    op_register_builtin(tenon_host_services());
    pthread_atfork(prepare_fork, core_unlock, continue_in_child);
}

/* It runs after the host's exit handlers, which may release its last tensors. */
__attribute__((destructor)) static void end_library(void) {
    profile_report_at_exit();
}

const char *tenon_version(void) {
    return PACKAGE_VERSION;
}
