/* What a host can decide from code: options, the log, Tenon's threads, and what stays registered.
 */
#ifndef TENON_CONTROL_H
#define TENON_CONTROL_H

#include <tenon/host.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Gives an option a value, in the place of the variable of that name: "TENON_STRICT", or a
 * plugin's such as "TENON_CPU_ISA". "" is the default, and NULL undoes the call. It loads no
 * plugin. TENON_PLUGIN_PATH and TENON_SKIP_PLUGINS cannot change after Tenon's first use, nor can a
 * plugin's options once that is loaded. The others can at any time. */
TENON_API tenon_status tenon_set_option(const char *name, const char *value);

/** Takes no option from the environment. It fails, and changes nothing, if a variable has already
 * given a value to one that can no longer change. So call it first. */
TENON_API tenon_status tenon_ignore_environment(void);

/** Receives one line of the log, with no prefix and no newline. It runs on any thread, on several
 * at once, and may call Tenon; what those calls would log is dropped. */
typedef void (*tenon_logger)(void *ctx, tenon_log_level level, const char *message);

/** Sends the lines that TENON_LOG lets through to `logger`, or with NULL to stderr again. Its `ctx`
 * is the hold's, which is released once the logger has been replaced and no thread is in it. */
TENON_API tenon_status tenon_set_logger(tenon_logger logger, tenon_hold hold);

/** Ends Tenon's threads, and returns when the system no longer counts them. It fails if one still
 * has work after two seconds. A later call that needs a thread starts one again. */
TENON_API tenon_status tenon_stop_threads(void);

/** Withdraws an allocator that the host registered: it loses its name, and leaves the defaults, the
 * global slot and the caller's. It goes on serving its blocks, and any other thread's slot, saved
 * slots or prepared call that has it. After the last of those the hold is released, on whichever
 * thread, and the handle is no longer valid. No callback runs from then on. */
TENON_API tenon_status tenon_unregister_allocator(const tenon_allocator *allocator,
                                                  tenon_hold hold);

/** Withdraws a backend that the host registered: it loses its name, and no call that begins later
 * asks it. Calls that are underway finish on it, and tenon_op_free() still calls `unprepare`. */
TENON_API tenon_status tenon_unregister_backend(const tenon_backend *backend);

/** Frees the name of an op that the host registered. Handles, expressions and prepared calls that
 * have the op go on working. */
TENON_API tenon_status tenon_unregister_op(const tenon_op *op);

/** Waits for the devices of a driver that the host registered, and withdraws it. The backends of
 * that type have to go first. Tensors that are left there can be released, but not copied. */
TENON_API tenon_status tenon_unregister_device(DLDeviceType type);

#ifdef __cplusplus
}
#endif
#endif
