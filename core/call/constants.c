#include "call/constants.h"

#include "base/lock.h"
#include "registry/backend.h"

#include <unistd.h>

/* A kernel that passes a call on may have put other operands in their place. */
static bool are_in_place(const struct constants *constants, const tenon_kernel_args *args) {
    for (int32_t i = 0; i < MAX_INPUTS; i++) {
        const tenon_tensor *constant = constants->tensors[i];
        if (constant && (i >= args->input_count || !args->inputs[i] ||
                         args->inputs[i]->data != constant->dl.data)) {
            return false;
        }
    }
    return true;
}

static struct packing *find_packing(const struct constants *constants,
                                    const tenon_backend *backend) {
    struct packing *packing = constants->packings;
    while (packing && packing->backend != backend) {
        packing = packing->next;
    }
    return packing;
}

static struct packing *add_packing(struct constants *constants, const tenon_backend *backend) {
    struct packing *fresh = calloc(1, sizeof *fresh);
    core_lock();
    struct packing *packing = find_packing(constants, backend);
    if (fresh && !packing) {
        fresh->next = constants->packings;
        fresh->backend = backend;
        constants->packings = packing = fresh;
        fresh = NULL;
    }
    core_unlock();
    free(fresh);
    return packing;
}

/* Waits for another thread's `prepare`, so that the constants are repacked once. The wait has an
 * end, since that may need a lock that this thread holds. A parent's thread is not waited for. */
static bool claim(struct packing *packing) {
    enum { PATIENCE_SECONDS = 5 };
    struct timespec deadline = seconds_from_now(PATIENCE_SECONDS);
    pid_t self = getpid();
    core_lock();
    while (packing->packer == self && core_wait(&deadline)) {
    }
    bool is_free = packing->packer != self && !packing->is_done;
    packing->packer = is_free ? self : packing->packer;
    core_unlock();
    return is_free;
}

static void drop_state(const tenon_backend *backend, void *state, struct block *blocks) {
    if (state && backend->def.unprepare) {
        struct saved_error saved;
        error_save(&saved);
        backend->def.unprepare(backend->def.ctx, state);
        error_restore(&saved);
    }
    blocks_free(blocks);
}

static tenon_status pack(struct packing *packing, const tenon_kernel_args *args) {
    const tenon_backend *backend = packing->backend;
    struct tenon_turn turn = *args->turn;
    turn.is_preparing = true;
    tenon_kernel_args own = *args;
    own.turn = &turn;
    void *state = NULL;
    uint32_t mark = error_mark();
    tenon_status status =
        backend->def.prepare(backend->def.ctx, &own, turn.call->constants->bound, &state);
    blocks_stamp(turn.blocks, args);
    if (status != TENON_OK) {
        blocks_free(turn.blocks);
        if (status == TENON_UNSUPPORTED) {
            error_take_back(mark);
            return TENON_OK;
        }
        return FAIL(status, "%s: the backend %s cannot prepare it: %s", args->op,
                    backend->entry.name, reason_since(mark));
    }
    /* Later calls may come on any stream. */
    status = queue_drain(queue_of(args));
    if (status != TENON_OK) {
        drop_state(backend, state, turn.blocks);
        return status;
    }
    packing->state = state;
    packing->blocks = turn.blocks;
    return TENON_OK;
}

tenon_status constants_packing(const tenon_kernel_args *args, const struct packing **out) {
    *out = NULL;
    const struct tenon_turn *turn = args->turn;
    struct constants *constants = turn->call ? turn->call->constants : NULL;
    if (!constants || !turn->backend->def.prepare || !are_in_place(constants, args)) {
        return TENON_OK;
    }
    struct packing *packing = find_packing(constants, turn->backend);
    packing = packing ? packing : add_packing(constants, turn->backend);
    if (!packing) {
        return fail_no_memory("a prepared call");
    }
    if (!packing->is_done && claim(packing)) {
        tenon_status status = pack(packing, args);
        core_lock();
        packing->is_done = status == TENON_OK;
        packing->packer = 0;
        core_notify();
        core_unlock();
        TRY(status);
    }
    *out = packing->is_done ? packing : NULL;
    return *out ? blocks_reserve(packing->blocks, args) : TENON_OK;
}

tenon_status constants_keep(const tenon_kernel_args *args, size_t bytes, void **out) {
    if (!out) {
        return fail_null("keep", "out");
    }
    *out = NULL;
    TRY(check_turn("keep", args));
    if (!args->turn->is_preparing) {
        return FAIL(TENON_INVALID, "keep: only a backend's `prepare` can ask for it");
    }
    const struct call *call = args->turn->call;
    return block_add(args, call->context, call->constants->allocators[call->device.device_type],
                     bytes, out);
}

void constants_free(struct constants *constants) {
    for (struct packing *packing = constants->packings, *next; packing; packing = next) {
        next = packing->next;
        drop_state(packing->backend, packing->state, packing->blocks);
        free(packing);
    }
    for (int32_t i = 0; i < MAX_INPUTS; i++) {
        if (constants->tensors[i]) {
            release_quietly(constants->tensors[i]);
        }
    }
}
