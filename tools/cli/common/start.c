#include "common/start.h"

#include "common/arguments.h"
#include "common/records.h"
#include "common/report.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
static struct sigaction earlier_actions[CLI_COUNT(fatal_signals)];

/* The command's stderr has a static buffer, so this needs nothing of a heap that may be broken. */
static void blame_plugin(void *what_it_did, const tenon_field *fields, int32_t field_count) {
    const char *path = cli_field(fields, field_count, "path");
    _exit(cli_fail("the plugin %s %s as it loaded; TENON_SKIP_PLUGINS=%s keeps it out", path,
                   (const char *)what_it_did, strrchr(path, '/') + 1));
}

static void after_crash(int number, siginfo_t *about, void *context) {
    (void)context;
    tenon_inspect("loading", blame_plugin, number == SIGABRT ? "aborted" : "crashed");
    for (int i = 0; i < CLI_COUNT(fatal_signals); i++) {
        sigaction(fatal_signals[i], &earlier_actions[i], NULL);
    }
    /* A faulting instruction runs again by itself, and so keeps its address for a debugger. */
    if (about->si_code <= 0 || number == SIGTRAP) {
        raise(number);
    }
}

static void after_exit(void) {
    tenon_inspect("loading", blame_plugin, "ended the process");
}

void cli_watch_loading(void) {
    static char stack[64 << 10]; /* for a plugin that has used up the ordinary one */
    stack_t present;
    if (sigaltstack(NULL, &present) == 0 && (present.ss_flags & SS_DISABLE)) {
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    }
    const struct sigaction action = {.sa_sigaction = after_crash,
                                     .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (int i = 0; i < CLI_COUNT(fatal_signals); i++) {
        sigaction(fatal_signals[i], &action, &earlier_actions[i]);
    }
    atexit(after_exit);
}

static void print_warning(void *ctx, const tenon_field *fields, int32_t field_count) {
    (void)ctx;
    if (strcmp(cli_field(fields, field_count, "level"), "warn") == 0) {
        cli_report(CLI_OK, "warning: %s", cli_field(fields, field_count, "message"));
    }
}

int cli_start(DLDevice *device) {
    bool is_ready = tenon_inspect("warnings", print_warning, NULL) == TENON_OK &&
                    tenon_init() == TENON_OK && tenon_default_device(device) == TENON_OK;
    return is_ready ? CLI_OK : cli_fail_library();
}
