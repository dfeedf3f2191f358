/* The test device, as tests see it: the plugin, backend, allocator and device "testdev" for
 * kDLExtDev. The host cannot read its memory, and its work runs later, on a thread of its own.
 *
 *     TENON_TESTDEV_COUNT    devices, 0 to 4; with 0 the driver cannot start
 *     TENON_TESTDEV_QUEUE    off: no streams or events, and calls finish before they return
 *     TENON_TESTDEV_DELAY    microseconds that each piece of queued work takes
 *     TENON_TESTDEV_MEMORY   the most bytes that can be live
 *     TENON_TESTDEV_FAIL     the number, from 1, of the one device call that fails */
#ifndef TESTS_TESTDEV_CONTROL_H
#define TESTS_TESTDEV_CONTROL_H

#include <stdbool.h>
#include <tenon/plugin.h>

#define TESTDEV_PATH BUILD_DIR "/tests/plugins/.libs/tenon-testdev.so"
#define TESTDEV(id) ((DLDevice){kDLExtDev, id})

/** What the device has handed out and not got back. */
typedef struct {
    int64_t blocks;
    int64_t streams;
    int64_t events;
    int64_t jobs;
} testdev_census;

/** What the plugin's tenon_plugin() points to, so that it needs no second symbol. */
typedef struct {
    tenon_plugin_def plugin;
    /* Stops or resumes the work of all streams, or of one. */
    void (*pause)(bool paused);
    void (*pause_stream)(int32_t id, void *stream, bool paused);
    /* Fails the `number`th call from now, and with `persist` all after it. 0 ends the failures. A
     * call that waits fails only after waiting, as on a device whose work has died. */
    void (*fail_call)(int64_t number, bool persist);
    /* How many calls have failed since fail_call(). */
    int64_t (*failures)(void);
    /* Drops the next piece of queued work, which the next synchronize of its device reports. */
    void (*fail_job)(void);
    testdev_census (*census)(void);
} testdev_control;

#endif
