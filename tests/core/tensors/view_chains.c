/* Random chains of views, exports and imports, against a model that lists every element. */
#include "core/harness/doubles.h"

enum { MAX_ELEMENTS = 1024, MAX_AXES = 6, LINKS = 24, DROPPERS = 3, CHAINS = 40 };

typedef struct {
    tenon_tensor *tensor;
    int32_t ndim;
    int64_t shape[MAX_AXES];
    int32_t values[MAX_ELEMENTS]; /* in row-major order */
} model;

static uint64_t seed;
static model links[LINKS];
static int drop_order[LINKS];
static atomic_int releases;

static int32_t below(int64_t limit) {
    return (int32_t)(next_random(&seed) % (uint64_t)limit);
}

static int64_t size_from(const model *x, int32_t first_axis) {
    int64_t size = 1;
    for (int32_t axis = first_axis; axis < x->ndim; axis++) {
        size *= x->shape[axis];
    }
    return size;
}

/* Fills `to` from the old list, in which a step along its axis i moves by steps[i]. */
static void gather(const model *from, int64_t first, const int64_t *steps, model *to) {
    for (int64_t position = 0; position < size_from(to, 0); position++) {
        int64_t source = first;
        for (int32_t axis = 0; axis < to->ndim; axis++) {
            source += position / size_from(to, axis + 1) % to->shape[axis] * steps[axis];
        }
        to->values[position] = from->values[source];
    }
}

static void permute(const model *from, model *to) {
    int32_t axes[MAX_AXES] = {0};
    int64_t steps[MAX_AXES] = {0};
    for (int32_t i = 0; i < from->ndim; i++) {
        int32_t place = below(i + 1);
        axes[i] = axes[place];
        axes[place] = i;
    }
    for (int32_t i = 0; i < from->ndim; i++) {
        to->shape[i] = from->shape[axes[i]];
        steps[i] = size_from(from, axes[i] + 1);
    }
    gather(from, 0, steps, to);
    to->tensor = MAKE(tenon_permute, from->tensor, from->ndim, axes);
}

static void slice(const model *from, model *to) {
    int32_t axis = below(from->ndim);
    int64_t size = from->shape[axis], steps[MAX_AXES] = {0};
    int64_t start = below(size), step = (int64_t)(1 + below(2)) * (below(2) ? 1 : -1);
    int64_t last = start;
    for (to->shape[axis] = 1; last + step >= 0 && last + step < size && below(8); last += step) {
        to->shape[axis]++;
    }
    for (int32_t i = 0; i < from->ndim; i++) {
        steps[i] = size_from(from, i + 1) * (i == axis ? step : 1);
    }
    gather(from, start * size_from(from, axis + 1), steps, to);
    int64_t stop = step > 0 ? last + 1 : last - 1 - size;
    to->tensor = MAKE(tenon_slice, from->tensor, axis, below(2) ? start : start - size, stop, step);
}

static void broadcast(const model *from, model *to) {
    int64_t steps[MAX_AXES] = {0};
    to->ndim = from->ndim + 1;
    to->shape[0] = 2;
    for (int32_t i = 0; i < from->ndim; i++) {
        to->shape[i + 1] = from->shape[i];
        steps[i + 1] = size_from(from, i + 1);
    }
    gather(from, 0, steps, to);
    to->tensor = MAKE(tenon_broadcast_to, from->tensor, to->ndim, to->shape);
}

/* Whether one stride for each axis gives the listed values, each of which is its own offset. */
static bool has_strides(const model *x) {
    for (int64_t position = 0; position < size_from(x, 0); position++) {
        int64_t value = x->values[0];
        for (int32_t axis = 0; axis < x->ndim; axis++) {
            int64_t index = position / size_from(x, axis + 1) % x->shape[axis];
            value += index ? index * (x->values[size_from(x, axis + 1)] - x->values[0]) : 0;
        }
        if (value != x->values[position]) {
            return false;
        }
    }
    return true;
}

static void reshape(const model *from, model *to) {
    int64_t rest = size_from(from, 0);
    to->ndim = 1 + below(MAX_AXES - 1);
    for (int32_t axis = 0; axis < to->ndim - 1; axis++) {
        int64_t size = 1 + below(6);
        rest /= to->shape[axis] = rest % size == 0 ? size : 1;
    }
    to->shape[to->ndim - 1] = rest;
    if (has_strides(to)) {
        to->tensor = MAKE(tenon_reshape, from->tensor, to->ndim, to->shape);
    } else {
        REFUSED(TENON_INVALID, "copy", tenon_reshape, from->tensor, to->ndim, to->shape);
        *to = *from;
        tenon_retain(to->tensor);
    }
}

static void exchange(const model *from, model *to) {
    DLManagedTensorVersioned *versioned = NULL;
    DLManagedTensor *legacy = NULL;
    if (below(2) || (tenon_flags(from->tensor) & DLPACK_FLAG_BITMASK_READ_ONLY)) {
        ASSERT_OK(tenon_to_dlpack(from->tensor, &versioned));
        to->tensor = MAKE(tenon_from_dlpack, versioned);
    } else {
        ASSERT_OK(tenon_to_dlpack_legacy(from->tensor, &legacy));
        to->tensor = MAKE(tenon_from_dlpack_legacy, legacy);
    }
}

static void *check_and_drop(void *number) {
    for (intptr_t i = (intptr_t)number; i < LINKS; i += DROPPERS) {
        const model *link = &links[drop_order[i]];
        expect_sizes(HERE, link->tensor, false, link->ndim, link->shape);
        for (int64_t position = 0; position < size_from(link, 0); position++) {
            EXPECT_EQ(value_at(link->tensor, position), link->values[position]);
        }
        EXPECT_EQ(releases, 0);
        tenon_release(link->tensor);
    }
    return NULL;
}

static void free_and_count(void *data) {
    free(data);
    releases++;
}

static void start_chain(model *first) {
    *first = (model){.ndim = 3, .shape = {4, 6, 5}};
    for (int32_t i = 0; i < size_from(first, 0); i++) {
        first->values[i] = i;
    }
    void *data = malloc(sizeof first->values);
    EXPECT(data != NULL);
    memcpy(data, first->values, sizeof first->values);
    DLTensor view = {data, CPU, first->ndim, I32, first->shape, NULL, 0};
    first->tensor = MAKE(tenon_wrap, &view, 0, ((tenon_hold){free_and_count, data}));
}

TEST_EACH(chains_of_views_keep_their_values_and_release_once, 4) {
    void (*const steps[])(const model *, model *) = {permute, slice, reshape, exchange, broadcast};
    seed = (uint64_t)_i;
    for (int chain = 0; chain < CHAINS; chain++) {
        start_chain(&links[0]);
        drop_order[0] = 0;
        for (int i = 1; i < LINKS; i++) {
            const model *from = &links[below(2) ? i - 1 : below(i)];
            bool can_grow = from->ndim < MAX_AXES && size_from(from, 0) * 2 <= MAX_ELEMENTS;
            links[i] = *from;
            steps[below(can_grow ? 5 : 4)](from, &links[i]);
            int place = below(i + 1);
            drop_order[i] = drop_order[place];
            drop_order[place] = i;
        }
        on_threads(DROPPERS, check_and_drop);
        EXPECT_EQ(atomic_exchange(&releases, 0), 1);
    }
}
