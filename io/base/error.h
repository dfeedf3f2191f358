/* Failures. Inside the library a status may also be a negated errno, which thus survives the
 * clean-up on its way out. */
#ifndef IO_ERROR_H
#define IO_ERROR_H

#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <tenon/status.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Returns from the calling function if a call fails. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        tenon_status tried = (call);                                                               \
        if (tried != TENON_OK) {                                                                   \
            return tried;                                                                          \
        }                                                                                          \
    } while (0)

/* Sets the thread's message, on one line. The arguments may include tenon_last_error(). */
__attribute__((format(printf, 1, 2))) void io_explain(const char *format, ...);

/* Macros, so that analysers see which status comes back. */
#define FAIL(status, ...) (io_explain(__VA_ARGS__), (status))
#define REFUSE(...) FAIL(TENON_INVALID, __VA_ARGS__)

static inline tenon_status io_fail_memory(void) {
    return FAIL(TENON_NO_MEMORY, "out of memory");
}

static inline tenon_status io_fail_null(const char *function) {
    return REFUSE("%s: an argument is NULL", function);
}

/* Fails with errno, as in "cannot write PATH: No space left on device". */
static inline tenon_status io_fail_system(const char *verb, const char *path) {
    int cause = errno;
    return FAIL(cause > 0 ? -cause : -EIO, "cannot %s %s: %s", verb, path, strerror(cause));
}

/* Puts "PATH: " before the message of a failure, unless the system's already names the file. */
static inline tenon_status io_in_file(const char *path, tenon_status status) {
    return status > TENON_OK ? FAIL(status, "%s: %s", path, tenon_last_error()) : status;
}

/* What a public function returns. It sets errno. */
tenon_status io_result(tenon_status status);

#endif
