/* What every allocator must do. */
#include "check/base/bytes.h"
#include "check/base/manners.h"
#include "check/base/scope.h"
#include "check/check.h"
#include "common/arguments.h"

#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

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
    check_case *record;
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

typedef struct {
    int64_t mapped, resident;
} footprint;

/* The process's, in bytes, with what is only cached given back. */
static footprint measure(const heap *self) {
    tenon_trim(self->allocator);
#ifdef __GLIBC__
    malloc_trim(0);
#endif
    char line[128] = "", *rest = line;
    FILE *file = fopen("/proc/self/statm", "re");
    if (file != NULL) {
        line[fread(line, 1, sizeof line - 1, file)] = '\0';
        fclose(file);
    }
    int64_t mapped = strtoll(line, &rest, 10), resident = strtoll(rest, NULL, 10);
    return (footprint){mapped * getpagesize(), resident * getpagesize()};
}

/* An allocator may hold freed blocks back for a while, so the test goes on while memory grows. */
static bool reuses_memory(heap *self, size_t bytes) {
    enum { ROUND_BYTES = 4 << 20, MOST_ROUNDS = 80 };
    block *own = &self->blocks[0];
    int64_t first = measure(self).resident, latest = first;
    for (int round = 0, level_rounds = 0; level_rounds < 2; round++) {
        if (round == MOST_ROUNDS) {
            text_set(&self->finding->detail,
                     "each block was freed before the next, and the process grew by %d MiB",
                     (int)((latest - first) >> 20));
            return fail(self, CAUSE_LEAK, &(block){NULL, bytes, tensor_alignment(bytes), 0});
        }
        for (size_t total = 0; total < ROUND_BYTES; total += bytes) {
            if (!take(self, own, bytes, tensor_alignment(bytes))) {
                return false;
            }
            for (volatile char *at = own->data; at < (char *)own->data + bytes; at += 4096) {
                *at = *at;
            }
            if (!give_back(self, own)) {
                return false;
            }
        }
        int64_t earlier = latest;
        latest = measure(self).resident;
        level_rounds = latest - earlier < ROUND_BYTES / 4 ? level_rounds + 1 : 0;
    }
    return true;
}

/* How much of a device's memory is in use cannot be seen, but a block that comes again was freed.
 */
static void seek_repeated_block(heap *self) {
    void *seen[128];
    for (int count = 0; count < CLI_COUNT(seen); count++) {
        if (!take(self, &self->blocks[0], 1 << 20, 256) || !give_all_back(self)) {
            return;
        }
        seen[count] = self->blocks[0].data;
        for (int i = 0; i < count; i++) {
            if (seen[i] == seen[count]) {
                return;
            }
        }
    }
    self->record->outcome = OUTCOME_SKIPPED;
    text_set(&self->finding->detail, "no freed block came again, so it may never free any");
}

static void check_reuse(heap *self) {
    static const size_t sizes[] = {2000, 70000, 4 << 20};
    if (self->device.device_type != kDLCPU) {
        seek_repeated_block(self);
        return;
    }
    for (int i = 0; i < CLI_COUNT(sizes) && reuses_memory(self, sizes[i]); i++) {
    }
}

/* A refusal is a right answer too. */
static bool try_past_32_bits(heap *self) {
    block *own = &self->blocks[0];
    *own = (block){NULL, ((size_t)1 << 32) + 4096, 256, self->seed++};
    name_block(self, "allocating ", own);
    tenon_status status =
        tenon_allocate(self->allocator, self->device, own->bytes, 256, NULL, &own->data);
    if (status != TENON_OK) {
        bool is_right = status == TENON_NO_MEMORY || fail(self, CAUSE_ERROR, own);
        own->bytes = 0;
        return is_right;
    }
    char *page = (char *)own->data - (uintptr_t)own->data % (uintptr_t)getpagesize();
    self->record->fault_means = CAUSE_SHORT_BLOCK;
    if ((self->device.device_type == kDLCPU && msync(page, own->bytes, MS_ASYNC) != 0) ||
        !visit_marks(self, own, true) || !take(self, &self->blocks[1], 8192, 256)) {
        text_set(&self->finding->detail, "is the size cut to 32 bits?");
        return fail(self, CAUSE_SHORT_BLOCK, own);
    }
    self->record->fault_means = CAUSE_NONE;
    return give_all_back(self);
}

static void check_large_size(heap *self) {
    enum { SAMPLE_BYTES = 16 << 20, ROUNDS = 4 };
    footprint before = measure(self);
    if (!take(self, &self->blocks[0], SAMPLE_BYTES, 256)) {
        return;
    }
    bool fills_blocks = measure(self).resident - before.resident > SAMPLE_BYTES / 2;
    /* One that fills its blocks is kept from really taking 4 GiB, and so has to refuse. */
    struct rlimit usual;
    getrlimit(RLIMIT_AS, &usual);
    rlim_t tight = (rlim_t)before.mapped + (1 << 30);
    if (fills_blocks && tight < usual.rlim_cur) {
        setrlimit(RLIMIT_AS, &(struct rlimit){tight, usual.rlim_max});
    }
    bool is_sound = give_all_back(self);
    for (int round = 0; round < ROUNDS && is_sound; round++) {
        is_sound = try_past_32_bits(self);
    }
    setrlimit(RLIMIT_AS, &usual);
    if (is_sound && self->device.device_type == kDLCPU &&
        measure(self).mapped - before.mapped > (int64_t)(ROUNDS - 1) << 32) {
        self->finding->cause = CAUSE_LEAK;
        text_set(&self->finding->detail, "blocks of over 4 GiB stay mapped");
    }
}

/* Host memory from a device's driver may be refused in a child. */
static void churn_in_child(void *ctx) {
    heap *self = ctx;
    void *data = NULL;
    if (tenon_allocate(self->allocator, self->device, 1, 1, NULL, &data) != TENON_DEVICE) {
        tenon_deallocate(self->allocator, self->device, data, data != NULL, 1, NULL);
        churn(self);
    }
}

static void check_fork(heap *self) {
    self->steps /= 4;
    if (self->device.device_type == kDLCPU) {
        churn(self);
        repeat_after_fork(self->record, churn_in_child, self);
    } else {
        self->record->outcome = OUTCOME_VOID;
    }
}

static const struct {
    const char *name;
    void (*check)(heap *self);
} properties[] = {
    {"alignment", check_alignment},
    {"overlap", check_overlap},
    {"threads", check_threads},
    {"impossible-size", check_impossible_size},
    {"large-size", check_large_size},
    {"reuse", check_reuse},
    {"fork", check_fork},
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
    heap self = {.device = device_of(record),
                 .seed = (uint64_t)options->seed,
                 .record = record,
                 .finding = &record->finding};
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
