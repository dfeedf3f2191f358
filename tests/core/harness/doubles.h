/* Stand-ins for what surrounds the core: allocators, backends, holds, plugins and the device. */
#ifndef TESTS_DOUBLES_H
#define TESTS_DOUBLES_H

#include "harness.h"
#include "plugins/testdev/control.h"

/* doubles.c */

/* An allocator over malloc that counts, and checks that each block returns as it was asked for. */
typedef struct {
    const tenon_allocator *handle;
    _Atomic int64_t allocations, frees, bytes, latest_alignment, starts, trims;
    atomic_bool is_full, cannot_start;
} spy_allocator;
tenon_allocator_def spy_allocator_def(spy_allocator *spy, const char *name, int32_t priority);
spy_allocator *add_allocator(const char *name, int32_t priority);
/* An unlisted one, in this thread's slot. */
spy_allocator *use_allocator(void);

/* A backend that has one op, or all if `op` is NULL. It writes nothing. */
typedef struct {
    const tenon_backend *handle;
    const char *op;
    tenon_kernel kernel; /* if set, it gives the answer */
    _Atomic int64_t lookups, calls, starts;
    tenon_status answer;
    atomic_bool cannot_start;
} spy_backend;
tenon_backend_def spy_backend_def(spy_backend *spy, const char *name, int32_t priority);
spy_backend *add_backend(const char *name, int32_t priority, const char *op);
/* An unlisted one that runs `kernel`, in this thread's slot. */
spy_backend *use_kernel(const char *op, tenon_kernel kernel);

/* The device "abacus" has host memory, no streams and no backend. If `ctx` is set, it points to the
 * number of devices, which if negative makes the driver fail with no message. */
tenon_device_def abacus_def(DLDeviceType type);
/* Registers it, and returns its allocator. */
spy_allocator *add_abacus(DLDeviceType type);

/* A hold whose release adds 1 to the counter. */
tenon_hold counted_hold(atomic_int *releases);

/* A producer of DLPack tensors of both kinds over the floats 0 to 11. */
typedef struct {
    DLManagedTensorVersioned versioned;
    DLManagedTensor legacy;
    float data[12];
    int64_t shape[2];
    atomic_int deletions;
} producer;
/* Sets both tensors to the shape (3, 4), with NULL strides. */
void produce(producer *source);

const tenon_allocator *allocator_named(const char *name);
const tenon_backend *backend_named(const char *name);
const tenon_op *op_named(const char *name);
tenon_memory_stats stats_of(const tenon_allocator *allocator);
/* The value of `key` in the first record whose first field is `name`; NULL if there is none. */
const char *inspected(const char *topic, const char *name, const char *key);

/* files.c */

/* A folder of this test's own, which is removed at its end. */
const char *scratch_folder(void);
/* Writes a file there, making the folders in `name`, and returns its path. */
const char *write_file(const char *name, const void *bytes, size_t size);
/* A file's bytes and a 0, in a block that the caller frees. */
char *read_file(const char *path, size_t *size);
/* What the process writes to stderr between the two calls. */
void start_capture(void);
const char *end_capture(void);
/* Of this process. */
size_t mapped_bytes(void);
size_t resident_bytes(void);

/* plugins.c */

#define SCRIPTED_PATH BUILD_DIR "/tests/plugins/.libs/tenon-scripted.so"
#define PLUGIN(name, init)                                                                         \
    { sizeof(tenon_plugin_def), TENON_ABI_MAJOR, name, "1.0", init }
/* Writes a plugin file whose tenon_plugin() returns `def`, and returns its path. */
const char *write_plugin(const char *name, const tenon_plugin_def *def);
/* Runs, if set, in the constructor of each such file. */
extern void (*on_plugin_constructor)(const char *path);
/* Loads the test device. */
const testdev_control *load_testdev(void);
/* Waits for every test device, which must then have nothing left. */
void expect_testdev_empty(const testdev_control *device);

#endif
