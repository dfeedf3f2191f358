/* What every allocator must do. */
#include "check/base/bytes.h"
#include "check/base/scope.h"
#include "check/check.h"
#include "common/arguments.h"

#include <pthread.h>
#include <string.h>

/* A large block is marked only this far from each end. */
enum { MARKED_BYTES = 8192, MAX_BLOCKS = 48, CALLERS = 4 };

typedef struct {
    void *data;
    size_t bytes;
    size_t alignment;
    uint64_t mark;
} block;

/* One caller's blocks. */
typedef struct {
    const tenon_allocator *allocator;
    DLDevice device;
    bool has_addresses; /* and not handles, whose value means nothing */
    int steps;
    uint64_t seed;
    block blocks[MAX_BLOCKS];
    finding *finding;
} heap;

/* Writes the block's mark, or reads what is there, at one end of it. */
static tenon_status move_mark(const heap *self, const block *own, size_t offset,
                              unsigned char *bytes, size_t count, bool writes) {
    if (self->device.device_type == kDLCPU) {
        unsigned char *inside = (unsigned char *)own->data + offset;
        memcpy(writes ? inside : bytes, writes ? bytes : inside, count);
        return TENON_OK;
    }
    scope memory = {NULL};
    tenon_tensor *inside = scope_bytes(&memory, self->device, own->data, offset, count);
    tenon_tensor *outside = scope_bytes(&memory, HOST, bytes, 0, count);
    tenon_status status = tenon_copy_into(writes ? outside : inside, writes ? inside : outside);
    scope_end(&memory);
    return status;
}

static void name_block(const heap *self, const char *verb, const block *own) {
    text_set(&self->finding->input, "%s%zu bytes aligned to %zu", verb, own->bytes, own->alignment);
}

static bool fail(const heap *self, check_cause cause, const block *own) {
    self->finding->cause = cause;
    name_block(self, "", own);
    if (cause == CAUSE_ERROR || cause == CAUSE_MISALIGNED_BLOCK) {
        text_set(&self->finding->detail, "%s", tenon_last_error());
    }
    return false;
}

static bool visit_marks(const heap *self, const block *own, bool writes) {
    unsigned char expected[2 * MARKED_BYTES], found[2 * MARKED_BYTES];
    size_t count = own->bytes <= sizeof expected ? own->bytes : MARKED_BYTES;
    random_bytes(own->mark, expected, count);
    for (int end = 0; end < (count == own->bytes ? 1 : 2); end++) {
        size_t offset = end == 0 ? 0 : own->bytes - count;
        if (move_mark(self, own, offset, writes ? expected : found, count, writes) != TENON_OK) {
            return fail(self, CAUSE_ERROR, own);
        }
        size_t wrong = writes ? count : first_difference(expected, found, count);
        if (wrong < count) {
            text_set(&self->finding->detail, "byte %zu of a live block changed", offset + wrong);
            text_set(&self->finding->expected, "0x%02x", expected[wrong]);
            text_set(&self->finding->found, "0x%02x", found[wrong]);
            return fail(self, CAUSE_OVERLAP, own);
        }
    }
    return true;
}

static bool stands_apart(const heap *self, const block *own) {
    uintptr_t start = (uintptr_t)own->data;
    for (const block *other = self->blocks; other < self->blocks + MAX_BLOCKS; other++) {
        uintptr_t other_start = (uintptr_t)other->data;
        if (other != own && other->bytes > 0 && start < other_start + other->bytes &&
            other_start < start + own->bytes) {
            text_set(&self->finding->expected, "a block outside the %zu live bytes at %p",
                     other->bytes, other->data);
            text_set(&self->finding->found, "%p", own->data);
            return fail(self, CAUSE_OVERLAP, own);
        }
    }
    return true;
}

static bool take(heap *self, block *own, size_t bytes, size_t alignment) {
    show_life();
    *own = (block){NULL, bytes, alignment, random_at(self->seed++, 0)};
    name_block(self, "allocating ", own);
    if (tenon_allocate(self->allocator, self->device, bytes, alignment, NULL, &own->data) !=
        TENON_OK) {
        bool is_misaligned = strstr(tenon_last_error(), "returned a misaligned block") != NULL;
        return fail(self, is_misaligned ? CAUSE_MISALIGNED_BLOCK : CAUSE_ERROR, own);
    }
    return (!self->has_addresses || stands_apart(self, own)) && visit_marks(self, own, true);
}

static bool give_back(heap *self, block *own) {
    if (own->bytes > 0 && !visit_marks(self, own, false)) {
        return false;
    }
    name_block(self, "freeing ", own);
    tenon_deallocate(self->allocator, self->device, own->data, own->bytes, own->alignment, NULL);
    own->bytes = 0;
    return true;
}

static bool give_all_back(heap *self) {
    bool is_sound = self->finding->cause == CAUSE_NONE;
    for (int i = 0; i < MAX_BLOCKS && is_sound; i++) {
        is_sound = give_back(self, &self->blocks[i]);
    }
    return is_sound;
}

static size_t tensor_alignment(size_t bytes) {
    return bytes < 4096 ? 64 : 256;
}

/* Takes and frees blocks of many sizes at random, and leaves some alive. */
static void *churn(void *argument) {
    heap *self = argument;
    for (int step = 0; step < self->steps; step++) {
        uint64_t random = random_at(self->seed++, 1);
        block *own = &self->blocks[random % MAX_BLOCKS];
        size_t bytes = 1 + (random >> 32) % ((size_t)2 << (random >> 8) % 19);
        if (!give_back(self, own) || !take(self, own, bytes, tensor_alignment(bytes))) {
            break;
        }
    }
    return NULL;
}

static void check_alignment(heap *self) {
    static const size_t sizes[] = {1,    8,    63,   64,    65,      200,           1000,
                                   4095, 4096, 4097, 70000, 1 << 20, (2 << 20) + 1, 20 << 20};
    for (int i = 0; i < CLI_COUNT(sizes); i++) {
        /* Several at once, since one alone may be aligned by luck. */
        const size_t usual = tensor_alignment(sizes[i]);
        const size_t alignments[] = {usual, usual, usual, usual, 256, 256, 16, 1};
        for (int k = 0; k < (sizes[i] > 1 << 20 ? 2 : CLI_COUNT(alignments)); k++) {
            if (!take(self, &self->blocks[k], sizes[i], alignments[k])) {
                return;
            }
        }
        if (!give_all_back(self)) {
            return;
        }
    }
}

static void check_overlap(heap *self) {
    churn(self);
    /* Trimming must leave live blocks alone, and the allocator in order. */
    tenon_trim(self->allocator);
    self->steps /= 4;
    if (self->finding->cause == CAUSE_NONE) {
        churn(self);
    }
}

/* Each thread's blocks are freed by the main one, after the thread has ended. */
static void check_threads(heap *self) {
    heap heaps[CALLERS];
    finding findings[CALLERS] = {{.cause = CAUSE_NONE}};
    pthread_t threads[CALLERS];
    int started = 0;
    text_set(&self->finding->input, "%d threads allocate; another frees what they leave", CALLERS);
    for (; started < CALLERS; started++) {
        heaps[started] = *self;
        heaps[started].seed = random_at(self->seed, (uint64_t)started);
        heaps[started].finding = &findings[started];
        if (pthread_create(&threads[started], NULL, churn, &heaps[started]) != 0) {
            break;
        }
    }
    for (int i = 0; i < started; i++) {
        pthread_join(threads[i], NULL);
    }
    for (int i = 0; i < started; i++) {
        if (!give_all_back(&heaps[i])) {
            *self->finding = findings[i];
            text_add(&self->finding->input, ", on one of %d threads", CALLERS);
            return;
        }
    }
    churn(self);
}

static void check_impossible_size(heap *self) {
    /* Past any address space. The core refuses larger sizes by itself. */
    const size_t sizes[] = {(size_t)1 << 60, ((size_t)1 << 62) + 4096, PTRDIFF_MAX};
    for (int i = 0; i < CLI_COUNT(sizes); i++) {
        block wanted = {NULL, sizes[i], 256, 0};
        name_block(self, "allocating ", &wanted);
        tenon_status status =
            tenon_allocate(self->allocator, self->device, sizes[i], 256, NULL, &wanted.data);
        if (status != TENON_NO_MEMORY) {
            text_set(&self->finding->expected, "TENON_NO_MEMORY");
            text_set(&self->finding->found, "status %d: %s", status,
                     status == TENON_OK ? "a block" : tenon_last_error());
            fail(self, CAUSE_IMPOSSIBLE_SIZE, &wanted);
            return;
        }
    }
    take(self, &self->blocks[0], 100, 64);
}

static const struct {
    const char *name;
    void (*check)(heap *self);
} properties[] = {
    {"alignment", check_alignment},
    {"overlap", check_overlap},
    {"threads", check_threads},
    {"impossible-size", check_impossible_size},
};

const char *allocator_property(int index) {
    return index < CLI_COUNT(properties) ? properties[index].name : NULL;
}

/* The core folds an offset into `data` wherever that is a real address. */
static bool has_addresses(DLDevice device) {
    static char somewhere[2];
    scope memory = {NULL};
    bool is_folded =
        tenon_dltensor(scope_bytes(&memory, device, somewhere, 1, 1))->byte_offset == 0;
    scope_end(&memory);
    return is_folded;
}

void run_allocator_case(const check_options *options, check_case *record) {
    heap self = {
        .device = device_of(record), .seed = (uint64_t)options->seed, .finding = &record->finding};
    if (!succeeds(record, CAUSE_START, tenon_find_allocator(record->subject, &self.allocator))) {
        return;
    }
    self.has_addresses = has_addresses(self.device);
    self.steps = self.device.device_type == kDLCPU ? 1000 : 100;
    for (int i = 0; i < CLI_COUNT(properties); i++) {
        if (strcmp(properties[i].name, record->name) == 0) {
            properties[i].check(&self);
        }
    }
    give_all_back(&self);
}
