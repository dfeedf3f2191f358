/* What the libFuzzer targets share. `tools/dev fuzz` links each with the libraries' objects. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tenon/tenon.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) require(condition, #condition)

static inline void require(int holds, const char *condition) {
    if (!holds) {
        fprintf(stderr, "%s is false; last error: %s\n", condition, tenon_last_error());
        abort();
    }
}

/* The input as a string, which the caller frees. */
static inline char *input_as_text(const uint8_t *data, size_t size) {
    char *text = calloc(size + 1, 1);
    REQUIRE(text != NULL);
    return memcpy(text, data, size);
}

/* Whether the call succeeded. A failure must have left a message of one line. */
static inline int succeeded(tenon_status status) {
    REQUIRE(status == TENON_OK || (*tenon_last_error() && !strchr(tenon_last_error(), '\n')));
    return status == TENON_OK;
}

#endif
