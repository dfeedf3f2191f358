/* What the files of the test device share. */
#ifndef TESTS_TESTDEV_H
#define TESTS_TESTDEV_H

#include "control.h"

enum { MAX_DEVICES = 4 };

typedef struct {
    int32_t device_count;
    bool has_queue;
    int64_t delay_microseconds;
    int64_t memory_limit;
} testdev_settings;

extern const tenon_host *host;
extern testdev_settings settings;

/* plugin.c: counts one device call, and fails it if it is the chosen one or `id` is no device. */
tenon_status enter_call(const char *name, int32_t id);

/* queue.c. A job is the first member of a block from malloc, which the queue frees. */
typedef struct job job;
struct job {
    job *next;
    void (*run)(job *self);
    bool is_cleanup; /* runs even when work is made to fail */
};
tenon_status submit(int32_t id, void *stream, job *work);
/* Whether the stream has no work left, after waiting for that if `wait`. */
bool stream_is_idle(int32_t id, void *stream, bool wait);
void add_queue_calls(tenon_device_def *device);
void pause_queue(bool paused);
void pause_stream(int32_t id, void *stream, bool paused);
void fail_next_job(void);
testdev_census count_queue(void);

/* memory.c: where device memory really is; NULL if `data` is not memory of that device. */
char *real_address(DLDevice device, void *data, uint64_t offset);
tenon_status copy_bytes(void *ctx, tenon_span dst, tenon_span src, size_t bytes, void *stream);
tenon_status register_memory(void);
int64_t count_blocks(void);

/* kernels.c */
tenon_status register_kernels(void);

#endif
