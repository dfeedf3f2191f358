/* The rules of stream capture. No graph is made: work on a captured stream counts as a misuse. */
#include "state.h"

#include <pthread.h>
#include <string.h>

typedef struct {
    stream_facts on; /* its stream is NULL if this one is not in use */
    pthread_t thread;
    CUstreamCaptureMode mode;
    bool is_ruined;
} capture;

enum { MOST_CAPTURES = 4 };

static capture captures[MOST_CAPTURES];
static _Thread_local CUstreamCaptureMode thread_mode = CU_STREAM_CAPTURE_MODE_GLOBAL;

static capture *capture_on(CUstream stream) {
    for (capture *each = captures; each < captures + MOST_CAPTURES; each++) {
        if (each->on.stream == stream) {
            return each;
        }
    }
    return NULL;
}

/* The capture that the legacy stream of the current context would have to wait for. */
static capture *blocking_capture(void) {
    for (capture *each = captures; each < captures + MOST_CAPTURES; each++) {
        if (each->on.stream && each->on.is_blocking && each->on.context == current_context()) {
            return each;
        }
    }
    return NULL;
}

static CUresult ruin(capture *ruined, CUresult result, const char *reason) {
    ruined->is_ruined = true;
    return misuse(result, "a capture is ruined: %s", reason);
}

/* NVIDIA does not list the "potentially unsafe" calls. These are all that allocate, free or wait.
 */
static bool is_unsafe(const char *call) {
    return (strstr(call, "cuMem") && !strstr(call, "cuMemcpy")) || strstr(call, "Query") ||
           strstr(call, "Synchronize") || strstr(call, "cuModule") || strstr(call, "cublasCreate");
}

static bool forbids_unsafe_calls(const capture *each) {
    return pthread_equal(each->thread, pthread_self())
               ? each->mode != CU_STREAM_CAPTURE_MODE_RELAXED &&
                     thread_mode != CU_STREAM_CAPTURE_MODE_RELAXED
               : each->mode == CU_STREAM_CAPTURE_MODE_GLOBAL &&
                     thread_mode == CU_STREAM_CAPTURE_MODE_GLOBAL;
}

CUresult check_call_against_captures(const char *call) {
    bool waits_for_all =
        strcmp(call, "cuCtxSynchronize") == 0 || strcmp(call, "cublasDestroy") == 0;
    for (capture *each = captures; each < captures + MOST_CAPTURES; each++) {
        if (each->on.stream && waits_for_all && each->on.context == current_context()) {
            return ruin(each, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, "its context is waited for");
        }
        if (each->on.stream && is_unsafe(call) && forbids_unsafe_calls(each)) {
            return ruin(each, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, "the mode forbids this call");
        }
    }
    return CUDA_SUCCESS;
}

CUresult check_stream_against_captures(CUstream stream) {
    if (capture_on(stream)) {
        return ruin(capture_on(stream), CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED,
                    "its stream is used");
    }
    return stream == current_context()->legacy && blocking_capture()
               ? ruin(blocking_capture(), CUDA_ERROR_STREAM_CAPTURE_IMPLICIT,
                      "the legacy stream is used")
               : CUDA_SUCCESS;
}

static CUresult begin(CUstream handle, CUstreamCaptureMode mode) {
    stream_facts facts = facts_of(handle);
    if (!facts.stream || facts.stream == facts.context->legacy || capture_on(facts.stream) ||
        !capture_on(NULL)) {
        return misuse(CUDA_ERROR_INVALID_VALUE, "that stream cannot be captured");
    }
    *capture_on(NULL) = (capture){facts, pthread_self(), mode, false};
    return CUDA_SUCCESS;
}

CUresult cuStreamBeginCapture(CUstream hStream, CUstreamCaptureMode mode) {
    return DRIVER_CALL("cuStreamBeginCapture", NEEDS_CONTEXT, begin(hStream, mode));
}

static CUresult end(CUstream handle, CUgraph *graph) {
    CUstream stream = facts_of(handle).stream;
    capture *ended = stream ? capture_on(stream) : NULL;
    if (!ended) {
        return misuse(CUDA_ERROR_ILLEGAL_STATE, "that stream is not being captured");
    }
    *graph = NULL;
    ended->on.stream = NULL;
    return ended->is_ruined ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED : CUDA_SUCCESS;
}

CUresult cuStreamEndCapture(CUstream hStream, CUgraph *phGraph) {
    return DRIVER_CALL("cuStreamEndCapture", NEEDS_CONTEXT, end(hStream, phGraph));
}

static CUresult read_status(CUstream handle, CUstreamCaptureStatus *out) {
    stream_facts facts = facts_of(handle);
    if (!facts.stream) {
        return CUDA_ERROR_INVALID_HANDLE;
    }
    if (facts.stream == facts.context->legacy && blocking_capture()) {
        return CUDA_ERROR_STREAM_CAPTURE_IMPLICIT;
    }
    const capture *found = capture_on(facts.stream);
    *out = !found             ? CU_STREAM_CAPTURE_STATUS_NONE
           : found->is_ruined ? CU_STREAM_CAPTURE_STATUS_INVALIDATED
                              : CU_STREAM_CAPTURE_STATUS_ACTIVE;
    return CUDA_SUCCESS;
}

CUresult cuStreamIsCapturing(CUstream hStream, CUstreamCaptureStatus *captureStatus) {
    return DRIVER_CALL("cuStreamIsCapturing", NEEDS_CONTEXT, read_status(hStream, captureStatus));
}

static CUresult exchange_mode(CUstreamCaptureMode *mode) {
    CUstreamCaptureMode previous = thread_mode;
    thread_mode = *mode;
    *mode = previous;
    return CUDA_SUCCESS;
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode) {
    return DRIVER_CALL("cuThreadExchangeStreamCaptureMode", NEEDS_INIT, exchange_mode(mode));
}
