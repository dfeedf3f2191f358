/* Exit statuses, and errors as one line on stderr. None of this allocates. */
#ifndef TENON_CLI_REPORT_H
#define TENON_CLI_REPORT_H

#include <stddef.h>
#include <stdio.h>
#include <tenon/status.h>

enum { CLI_OK = 0, CLI_FAILED = 1, CLI_WRONG_USE = 2 };

/* Prints "tenon: " and the message, and returns `status`. */
__attribute__((format(printf, 2, 3))) int cli_report(int status, const char *format, ...);

/* The status is repeated outside the call, so that a static analyser sees that it is not 0. */
#define cli_fail(...) (cli_report(CLI_FAILED, __VA_ARGS__), CLI_FAILED)
#define cli_wrong_use(...) (cli_report(CLI_WRONG_USE, __VA_ARGS__), CLI_WRONG_USE)

static inline int cli_fail_library(void) {
    return cli_fail("%s", tenon_last_error());
}

static inline int cli_fail_memory(void) {
    return cli_fail("out of memory");
}

/* Writes text that came from outside. Control characters and bytes that are not UTF-8 become \xNN,
 * so that it can neither break a line nor steer the terminal. */
void cli_print_text(FILE *stream, const char *text);

/* The length of the UTF-8 character that starts `text`, or 0 if the bytes there are not one. */
size_t cli_character_length(const char *text);

#endif
