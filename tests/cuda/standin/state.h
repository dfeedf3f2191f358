/* What the stand-in's files share. One lock guards all of it, and is held while work runs. */
#ifndef STANDIN_STATE_H
#define STANDIN_STATE_H

#include "standin.h"

#include <stddef.h>

#pragma GCC visibility push(default)
#include <cuda.h>
#pragma GCC visibility pop

enum { MOST_GPUS = 8 };

struct CUctx_st {
    int id;
    int references;
    CUresult error; /* sticky */
    uint64_t used_bytes;
    CUstream legacy;
};

extern standin_machine machine;
extern standin_counts counts;
extern struct CUctx_st contexts[MOST_GPUS];

/* The context of the work that is running. */
extern CUcontext running_context;

/* What a call needs in order to go ahead. With RELEASES an injected failure is returned only after
 * the call has done its job. */
enum { NEEDS_NOTHING = 0, NEEDS_INIT = 1, NEEDS_CONTEXT = 3, RELEASES = 4 };

/* Every call is `begin_call`, its body if that succeeded, and `end_call`. */
CUresult begin_call(const char *call, int needs);
CUresult end_call(CUresult result);
#define DRIVER_CALL(call, needs, body)                                                             \
    ({                                                                                             \
        CUresult begun = begin_call(call, needs);                                                  \
        end_call(begun == CUDA_SUCCESS ? (body) : begun);                                          \
    })

/* Counts and prints a broken rule, and returns `result`. */
CUresult misuse(CUresult result, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The same for running work, whose context gets the sticky error. */
void fault(CUresult result, const char *format, ...) __attribute__((format(printf, 2, 3)));

CUcontext current_context(void);

/* Blocks while the stand-in is paused, with the lock given up. */
void wait_while_paused(void);
bool is_paused(void);

/* Queues `run` with a copy of `data`. `name` says in messages what was running. */
CUresult queue_work(CUstream stream, const char *name, void (*run)(const void *data),
                    const void *data, size_t size);
extern const char *running_name;

/* What a handle names in the current context. `stream` is NULL if it names none. */
typedef struct {
    CUstream stream;
    CUcontext context;
    bool is_blocking;
} stream_facts;

stream_facts facts_of(CUstream handle);

/* These fail, and ruin the capture, if one that is under way forbids the call or the stream. */
CUresult check_call_against_captures(const char *call);
CUresult check_stream_against_captures(CUstream stream);

#endif
