#include "base/file_descriptors.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

unsigned descriptors_cover(void) {
    unsigned covered = 0;
    for (int standard = STDIN_FILENO; standard <= STDERR_FILENO; standard++) {
        int cover = fcntl(standard, F_GETFD) < 0 ? open("/", O_PATH | O_CLOEXEC) : -1;
        if (cover > STDERR_FILENO) { /* another thread filled the gap first */
            close(cover);
        } else if (cover >= 0) {
            covered |= 1U << cover;
        }
    }
    return covered;
}

void descriptors_uncover(unsigned covered) {
    int cause = errno;
    for (int standard = STDIN_FILENO; standard <= STDERR_FILENO; standard++) {
        int flags = covered & (1U << standard) ? fcntl(standard, F_GETFL) : -1;
        /* The host may have put a file of its own there since, with dup2(). */
        if (flags >= 0 && (flags & O_PATH)) {
            close(standard);
        }
    }
    errno = cause;
}
