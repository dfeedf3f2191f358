#include "base/checked_loop.h"

#include "base/error.h"
#include "base/pool.h"

struct checked_loop {
    tenon_checked_task task;
    void *ctx;
    _Atomic tenon_status status;
    struct text message; /* of the first failure, from whichever thread had it */
};

static void run_task(void *ctx, int64_t index, int32_t worker) {
    struct checked_loop *loop = ctx;
    if (atomic_load_explicit(&loop->status, memory_order_relaxed) != TENON_OK) {
        return;
    }
    uint32_t mark = error_mark();
    tenon_status status = loop->task(loop->ctx, index, worker);
    if (status == TENON_OK) {
        return;
    }
    if (atomic_compare_exchange_strong(&loop->status, &(tenon_status){TENON_OK}, status)) {
        text_add(&loop->message, "%s", reason_since(mark));
    }
    error_take_back(mark); /* a kernel that declines may leave only one message */
}

tenon_status checked_loop_run(int32_t threads, int64_t count, tenon_checked_task task, void *ctx) {
    struct checked_loop loop;
    loop.task = task;
    loop.ctx = ctx;
    atomic_init(&loop.status, TENON_OK);
    text_start(&loop.message);
    pool_parallel_for(threads, count, run_task, &loop);
    return loop.status == TENON_OK ? TENON_OK : tenon_fail(loop.status, loop.message.data);
}
