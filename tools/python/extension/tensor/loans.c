/* The memory that is lent to other libraries just now.
 *
 * A tensor that comes back from one of them is recognized by its address, and then holds the memory
 * itself. If it held the array that it came in, which holds the tensor before, a loop that passes
 * data back and forth would keep every step alive. A loan may end on any thread, without the GIL.
 */
#include "loans.h"
#include "hold.h"

#include <pthread.h>
#include <search.h>

typedef struct {
    DLDevice device;
    uintptr_t start, end;
} extent;

typedef struct {
    extent memory; /* of `root`; empty if the loan is not in the tree */
    tenon_tensor *root;
    tenon_tensor *handle;
} loan;

static void *tree; /* of loans, by their start */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void lock(void) {
    pthread_mutex_lock(&mutex);
}

static void unlock(void) {
    pthread_mutex_unlock(&mutex);
}

__attribute__((constructor)) static void survive_fork(void) {
    pthread_atfork(lock, unlock, unlock);
}

/* Empty where addresses do not tell one block from another. */
static extent extent_of(const DLTensor *view) {
    extent memory = {view->device, (uintptr_t)view->data, (uintptr_t)view->data};
    bool has_addresses = on_host(view->device) || home_device(view->device).device_type == kDLCUDA;
    if (!has_addresses || view->dtype.bits % 8 != 0 || element_count(view) == 0) {
        return memory;
    }
    uintptr_t size = (uintptr_t)view->dtype.bits / 8 * view->dtype.lanes;
    for (int32_t axis = 0; axis < view->ndim; axis++) {
        uintptr_t reach =
            (uintptr_t)(view->shape[axis] - 1) * (uintptr_t)view->strides[axis] * size;
        *(view->strides[axis] < 0 ? &memory.start : &memory.end) += reach;
    }
    memory.end += size;
    return memory;
}

static int compare_loans(const void *left, const void *right) {
    uintptr_t a = ((const loan *)left)->memory.start;
    uintptr_t b = ((const loan *)right)->memory.start;
    if (a == b) {
        a = (uintptr_t)left;
        b = (uintptr_t)right;
    }
    return (a > b) - (a < b);
}

static int compare_with_loan(const void *wanted, const void *candidate) {
    const extent *inner = wanted;
    const extent *outer = &((const loan *)candidate)->memory;
    return inner->start < outer->start ? -1 : inner->end > outer->end;
}

void *open_loan(PyObject *tensor) {
    loan *entry = malloc(sizeof *entry);
    if (entry == NULL) {
        return PyErr_NoMemory();
    }
    *entry = (loan){extent_of(tenon_dltensor(root_of(tensor))), tenon_retain(root_of(tensor)),
                    tenon_retain(handle_of(tensor))};
    lock();
    if (entry->memory.start != entry->memory.end && tsearch(entry, &tree, compare_loans) == NULL) {
        entry->memory.end = entry->memory.start;
    }
    unlock();
    return entry;
}

void close_loan(void *opened) {
    loan *entry = opened;
    if (entry->memory.start != entry->memory.end) {
        lock();
        tdelete(entry, &tree, compare_loans);
        unlock();
    }
    tenon_release(entry->handle);
    tenon_release(entry->root);
    free(entry);
}

tenon_tensor *lend(PyObject *tensor, uint64_t flags) {
    void *entry = open_loan(tensor);
    return entry != NULL ? hold_memory(view_of(tensor), flags, (tenon_hold){close_loan, entry})
                         : NULL;
}

tenon_tensor *find_lender(const DLTensor *view) {
    extent wanted = extent_of(view);
    if (wanted.start == wanted.end) {
        return NULL;
    }
    lock();
    loan *const *found = tfind(&wanted, &tree, compare_with_loan);
    bool is_lent = found != NULL &&
                   same_device(home_device((*found)->memory.device), home_device(view->device));
    tenon_tensor *root = is_lent ? tenon_retain((*found)->root) : NULL;
    unlock();
    return root;
}
