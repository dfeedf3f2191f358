#include "run/inputs.h"

#include "common/report.h"

#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <tenon/io.h>
#include <unistd.h>

typedef struct input {
    struct input *next;
    tenon_file *file;
} input;

/* Static, since a signal handler has to find the files. */
static input *inputs;

/* Files and members may both have colons in their names, so the files that exist decide. Returns
 * the member, or NULL if the whole word is the path. */
static const char *split_member(const char *word, char path[PATH_MAX]) {
    struct stat found;
    if (stat(word, &found) == 0) {
        return NULL;
    }
    for (const char *colon = strchr(word, ':'); colon != NULL; colon = strchr(colon + 1, ':')) {
        snprintf(path, PATH_MAX, "%.*s", (int)(colon - word), word);
        if (stat(path, &found) == 0 && !S_ISDIR(found.st_mode)) {
            return colon + 1;
        }
    }
    return NULL;
}

int inputs_read(const char *word, DLDevice device, tenon_tensor **out) {
    bool standard = strcmp(word, "-") == 0;
    if (standard && isatty(STDIN_FILENO)) {
        return cli_fail("\"-\" reads a .npy file from standard input, which is a terminal");
    }
    input *added = malloc(sizeof *added);
    if (added == NULL) {
        return cli_fail_memory();
    }
    *added = (input){.next = inputs};
    inputs = added;
    char path[PATH_MAX];
    const char *member = standard ? NULL : split_member(word, path);
    if ((standard ? tenon_file_open_descriptor(STDIN_FILENO, "standard input", &added->file)
                  : tenon_file_open(member != NULL ? path : word, &added->file)) != TENON_OK) {
        return cli_fail_library();
    }
    tenon_status status = tenon_file_read(added->file, member, TENON_READ_MAP, device, out);
    /* `concat` may have more inputs than a process has descriptors. */
    tenon_file_end_reading(added->file);
    if (status != TENON_OK && member == NULL && tenon_file_count(added->file) > 1) {
        return cli_fail("%s. Write %s:NAME", tenon_last_error(), standard ? "FILE" : word);
    }
    return status == TENON_OK ? CLI_OK : cli_fail_library();
}

int inputs_check(void) {
    for (const input *each = inputs; each != NULL; each = each->next) {
        if (tenon_file_check(each->file) != TENON_OK) {
            return cli_fail_library();
        }
    }
    return CLI_OK;
}

void inputs_end(void) {
    while (inputs != NULL) {
        input *first = inputs;
        inputs = first->next;
        tenon_file_close(first->file);
        free(first);
    }
}
