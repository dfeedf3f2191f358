/* Threads that meet at barriers are fibers. A warp runs as far as it can before the next one
 * starts, and the order of warps and of blocks alternates, so a missing barrier gives a wrong
 * result.
 *
 * This file and the kernels are built without sanitizers, which cannot follow a switch of stacks.
 */
#include "threads.h"

#include <string.h>
#include <sys/mman.h>

enum { WARP = 32, MOST_THREADS = 1024, GUARD_BYTES = 256, GARBAGE = 0xfb };

/* Not a power of two, or the tops of all stacks would share a few sets of the cache. */
enum { STACK_BYTES = (64 << 10) + 320 };

typedef enum { AT_SHUFFLE = 1, AT_BARRIER = 2, ENDED = 4 } stop_reason;

three_sizes threadIdx, blockIdx, blockDim, gridDim;
_Alignas(16) unsigned char dynamic_shared_bytes[SHARED_LIMIT + GUARD_BYTES];

static struct {
    const host_kernel *kernel;
    const void *parameters;
    const char *problem;
    char *stacks;
    void *scheduler; /* its stack pointer while a fiber runs; else NULL */
    void *fibers[MOST_THREADS];
    stop_reason reason;
    uint64_t offered[2]
                    [WARP]; /* two rounds, since a lane may offer again before others have read */
    unsigned round;
} run;

/* Pushes the callee-saved registers, stores the stack pointer, and resumes another such stack. A
 * frame has FRAME_WORDS words, with the address to resume at in RESUME_WORD. */
void switch_stacks(void **save, void *resume) __attribute__((visibility("hidden")));

#if defined(__x86_64__)
enum { FRAME_WORDS = 8, RESUME_WORD = 6 };
__asm__(".pushsection .text\n"
        "switch_stacks:\n"
        "push %rbx; push %rbp; push %r12; push %r13; push %r14; push %r15\n"
        "mov %rsp, (%rdi); mov %rsi, %rsp\n"
        "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbp; pop %rbx\n"
        "pop %rax; jmp *%rax\n"
        ".popsection");
#elif defined(__aarch64__)
enum { FRAME_WORDS = 20, RESUME_WORD = 1 };
__asm__(".pushsection .text\n"
        ".balign 4\n"
        "switch_stacks:\n"
        "stp x29, x30, [sp, -160]!; stp x19, x20, [sp, 16]; stp x21, x22, [sp, 32]\n"
        "stp x23, x24, [sp, 48]; stp x25, x26, [sp, 64]; stp x27, x28, [sp, 80]\n"
        "stp d8, d9, [sp, 96]; stp d10, d11, [sp, 112]; stp d12, d13, [sp, 128]\n"
        "stp d14, d15, [sp, 144]\n"
        "mov x2, sp; str x2, [x0]; mov sp, x1\n"
        "ldp x19, x20, [sp, 16]; ldp x21, x22, [sp, 32]; ldp x23, x24, [sp, 48]\n"
        "ldp x25, x26, [sp, 64]; ldp x27, x28, [sp, 80]; ldp d8, d9, [sp, 96]\n"
        "ldp d10, d11, [sp, 112]; ldp d12, d13, [sp, 128]; ldp d14, d15, [sp, 144]\n"
        "ldp x29, x30, [sp], 160; ret\n"
        ".popsection");
#else
#error "the stand-in driver runs on x86-64 and AArch64"
#endif

static void stop(stop_reason reason) {
    if (!run.scheduler) {
        run.problem = "a barrier or a shuffle is in the source and not in the PTX";
        return;
    }
    run.reason = reason;
    switch_stacks(&run.fibers[threadIdx.x], run.scheduler);
}

void wait_at_barrier(void) {
    stop(AT_BARRIER);
}

uint64_t exchange_in_warp(uint64_t value, unsigned lane_mask) {
    unsigned round = run.round % 2;
    run.offered[round][threadIdx.x % WARP] = value;
    stop(AT_SHUFFLE);
    return run.offered[round][(threadIdx.x ^ lane_mask) % WARP];
}

static void start_fiber(void) {
    run.kernel->run(run.parameters);
    stop(ENDED);
}

/* Runs a warp to its next barrier or its end, and returns the set of reasons why lanes stopped. */
static unsigned run_warp(unsigned first) {
    unsigned end = first + WARP < blockDim.x ? first + WARP : blockDim.x;
    for (;; run.round++) {
        unsigned reasons = 0;
        for (threadIdx.x = first; threadIdx.x < end; threadIdx.x++) {
            switch_stacks(&run.scheduler, run.fibers[threadIdx.x]);
            reasons |= run.reason;
        }
        run.scheduler = NULL;
        if (reasons != AT_SHUFFLE || end - first < WARP) {
            return reasons;
        }
    }
}

static void run_cooperating_block(bool backwards) {
    for (size_t thread = 0; thread < blockDim.x; thread++) {
        uintptr_t *frame = (uintptr_t *)(run.stacks + (thread + 1) * STACK_BYTES) - FRAME_WORDS;
        frame[RESUME_WORD] = (uintptr_t)start_fiber;
        run.fibers[thread] = frame;
    }
    unsigned warps = (blockDim.x + WARP - 1) / WARP;
    unsigned reasons = AT_BARRIER;
    while (reasons == AT_BARRIER) {
        reasons = 0;
        for (unsigned warp = 0; warp < warps; warp++) {
            reasons |= run_warp((backwards ? warps - 1 - warp : warp) * WARP);
        }
    }
    if (reasons != ENDED) {
        run.problem = reasons & AT_SHUFFLE ? "not all 32 lanes of a warp reached a shuffle"
                                           : "not all threads of a block reached a barrier";
    }
}

static void run_block(uint64_t number, const launch_shape *shape, bool cooperates, bool backwards) {
    blockIdx.x = number % gridDim.x;
    blockIdx.y = number / gridDim.x % gridDim.y;
    blockIdx.z = number / gridDim.x / gridDim.y;
    unsigned char *guard = dynamic_shared_bytes + shape->shared_bytes;
    memset(dynamic_shared_bytes, GARBAGE, shape->shared_bytes + GUARD_BYTES);
    if (cooperates) {
        run_cooperating_block(backwards);
    } else {
        for (threadIdx.x = 0; threadIdx.x < blockDim.x; threadIdx.x++) {
            run.kernel->run(run.parameters);
        }
    }
    if (guard[0] != GARBAGE || memcmp(guard, guard + 1, GUARD_BYTES - 1) != 0) {
        run.problem = "a thread wrote past the shared memory of its launch";
    }
}

const char *run_grid(const host_kernel *kernel, const launch_shape *shape, bool cooperates,
                     const void *parameters) {
    static bool backwards;
    if (cooperates && !run.stacks) {
        void *stacks = mmap(NULL, (size_t)MOST_THREADS * STACK_BYTES, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
        if (stacks == MAP_FAILED) {
            return "the stand-in has no memory for stacks";
        }
        run.stacks = stacks;
    }
    run.kernel = kernel;
    run.parameters = parameters;
    run.problem = NULL;
    gridDim = shape->grid;
    blockDim = shape->block;
    backwards = !backwards;
    uint64_t blocks = (uint64_t)gridDim.x * gridDim.y * gridDim.z;
    for (uint64_t i = 0; i < blocks && !run.problem; i++) {
        run_block(backwards ? blocks - 1 - i : i, shape, cooperates, backwards != (i % 2));
    }
    return run.problem;
}
