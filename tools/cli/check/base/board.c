#include "check/base/board.h"

#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

static check_board *watched_board;

void watch_board(check_board *board) {
    watched_board = board;
}

void show_life(void) {
    atomic_fetch_add_explicit(&watched_board->pulse, 1, memory_order_relaxed);
}

bool begin_forked_step(const check_case *self) {
    watched_board->forked = watched_board->forked != NULL ? watched_board->forked : self;
    return watched_board->forked == self;
}

void end_forked_step(void) {
    watched_board->forked = NULL;
}

void describe_end(text *to, int status) {
    if (WIFSIGNALED(status)) {
        text_set(to, "signal %d (%s)", WTERMSIG(status), strsignal(WTERMSIG(status)));
    } else {
        text_set(to, "the process exited with status %d", WEXITSTATUS(status));
    }
}

check_case *add_case(check_board *board, subject_kind kind, const char *subject, const char *name) {
    if (board->count == MAX_CASES) {
        text_set(&board->wrong_use, "there are over %d cases; pick some with --op or --dtype",
                 MAX_CASES);
        board->count--;
    }
    check_case *added = &board->cases[board->count++];
    *added = (check_case){.kind = kind};
    snprintf(added->subject, sizeof added->subject, "%.127s", subject);
    snprintf(added->name, sizeof added->name, "%s", name);
    return added;
}

bool succeeds(check_case *self, check_cause cause, tenon_status status) {
    show_life();
    if (status != TENON_OK && self->finding.cause == CAUSE_NONE) {
        self->finding.cause = cause;
        text_set(&self->finding.detail, "%s", tenon_last_error());
    }
    return status == TENON_OK;
}

DLDevice device_of(const check_case *self) {
    DLDevice device = {kDLCPU, 0}, chosen;
    tenon_parse_device(self->device, &device);
    bool is_chosen =
        tenon_default_device(&chosen) == TENON_OK && chosen.device_type == device.device_type;
    return is_chosen ? chosen : device;
}
