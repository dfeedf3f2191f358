/* `tenon bench`: the installed backends side by side. */
#include "bench/measure.h"
#include "bench/workload.h"
#include "commands.h"
#include "common/arguments.h"
#include "common/json.h"
#include "common/records.h"
#include "common/report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <tenon/tenon.h>

static const char help[] =
    "Usage: tenon bench [OP ...] [--json]\n"
    "\n"
    "Times each installed backend on this machine, on matrices of 64 x 64 and 1024 x 1024.\n"
    "A figure is the best time of one call into an existing result. A backend that lacks\n"
    "the op, or passes the call on, is shown as \"declines\". The default ops are add, exp,\n"
    "select, sum, softmax, layer_norm and matmul.\n"
    "\n"
    "Flags:\n"
    "  --json  print one JSON object instead of the table\n"
    "\n"
    "Examples:\n"
    "  tenon bench\n"
    "  TENON_THREADS=1 tenon bench matmul --json\n";

static const char *const default_ops[] = {"add",     "exp",        "select", "sum",
                                          "softmax", "layer_norm", "matmul"};
static const int64_t sides[] = {64, 1024};

enum { CELL_WIDTH = 9, MESSAGE_SIZE = 1024 };

typedef struct {
    char *name;
    contender who;            /* its backend is NULL if that cannot start */
    char error[MESSAGE_SIZE]; /* why not */
} column;

typedef struct {
    const tenon_op **ops;
    int op_count;
    int op_width;
    column *columns;
    int column_count;
    bool out_of_memory;
    DLDevice default_device;
    json_writer *json;                /* NULL for the table */
    char first_failure[MESSAGE_SIZE]; /* reported at the end, so that the table stays whole */
} bench;

static int add_op(bench *state, const char *name) {
    const tenon_op *op = NULL;
    if (tenon_find_op(name, &op) != TENON_OK) {
        return cli_fail_library();
    }
    const tenon_op_info *info = tenon_op_describe(op);
    if (info->kind == TENON_OP_VIEW) {
        return cli_wrong_use("bench: %s makes a view, which no backend computes", info->name);
    }
    state->ops[state->op_count++] = op;
    state->op_width = MAX(state->op_width, (int)strlen(info->name));
    return CLI_OK;
}

static int read_arguments(char **arguments, bench *state, json_writer *json) {
    static const cli_flag flags[] = {{"json", 0, false}};
    cli_parser parser = {
        .command = "bench", .arguments = arguments, .flags = flags, .flag_count = CLI_COUNT(flags)};
    int status = CLI_OK;
    for (int item = 0; status == CLI_OK && (item = cli_next(&parser)) != CLI_END;) {
        if (item == CLI_BAD_FLAG) {
            status = CLI_WRONG_USE;
        } else if (item == CLI_OPERAND) {
            status = add_op(state, parser.value);
        } else {
            state->json = json;
        }
    }
    bool named = state->op_count > 0;
    for (int i = 0; status == CLI_OK && !named && i < CLI_COUNT(default_ops); i++) {
        status = add_op(state, default_ops[i]);
    }
    return status;
}

static void add_column(void *ctx, const tenon_field *fields, int32_t field_count) {
    bench *state = ctx;
    column *columns = realloc(state->columns, (size_t)(state->column_count + 1) * sizeof *columns);
    if (columns == NULL) {
        state->out_of_memory = true;
        return;
    }
    state->columns = columns;
    column *added = &columns[state->column_count++];
    *added = (column){.name = strdup(cli_field(fields, field_count, "name"))};
    tenon_status status = TENON_NO_MEMORY;
    if (added->name != NULL) {
        status = tenon_parse_device(cli_field(fields, field_count, "device"), &added->who.device);
    }
    if (status == TENON_OK) {
        status = tenon_find_backend(added->name, &added->who.backend);
    }
    if (status != TENON_OK) {
        snprintf(added->error, sizeof added->error, "%s", tenon_last_error());
    }
    if (added->who.device.device_type == state->default_device.device_type) {
        added->who.device = state->default_device;
    }
    state->out_of_memory |= status == TENON_NO_MEMORY;
}

static int find_columns(bench *state) {
    /* Asking for the host's backend gives the library's message where no plugin was found. */
    if (tenon_init() != TENON_OK || tenon_default_device(&state->default_device) != TENON_OK ||
        tenon_get_backend(state->default_device.device_type) == NULL ||
        tenon_inspect("backends", add_column, state) != TENON_OK) {
        return cli_fail_library();
    }
    if (state->out_of_memory) {
        return cli_fail_memory();
    }
    for (int i = 0; i < state->column_count; i++) {
        contender *who = &state->columns[i].who;
        if (who->backend != NULL && measure_prepare(who) != TENON_OK) {
            return cli_fail_library();
        }
    }
    return CLI_OK;
}

static void print_cell(const column *place, const char *text) {
    printf("  %*s", MAX(CELL_WIDTH, (int)strlen(place->name)), text);
}

static void print_heading(const bench *state) {
    int32_t threads = tenon_get_threads();
    printf("Best time of one call, on up to %d thread%s\n\n", threads, threads == 1 ? "" : "s");
    printf("%-*s  %-7s  %-11s", state->op_width, "op", "dtype", "shape");
    for (int i = 0; i < state->column_count; i++) {
        if (state->columns[i].who.backend != NULL) {
            print_cell(&state->columns[i], state->columns[i].name);
        }
    }
    putchar('\n');
}

static void print_absent_backends(const bench *state) {
    for (int i = 0; i < state->column_count; i++) {
        if (state->columns[i].who.backend == NULL) {
            printf("\n%s is left out: ", state->columns[i].name);
            cli_print_text(stdout, state->columns[i].error);
            putchar('\n');
        }
    }
}

static void write_heading(const bench *state) {
    json_begin_object(state->json, NULL);
    json_integer(state->json, "threads", tenon_get_threads());
    json_begin_array(state->json, "backends");
    for (int i = 0; i < state->column_count; i++) {
        const column *place = &state->columns[i];
        char device[TENON_NAME_SIZE];
        json_begin_object(state->json, NULL);
        json_string(state->json, "name", place->name);
        json_string(state->json, "device", tenon_device_name(place->who.device, device));
        json_string(state->json, "error", place->who.backend != NULL ? NULL : place->error);
        json_end_object(state->json);
    }
    json_end_array(state->json);
    json_begin_array(state->json, "results");
}

static void print_result(const column *place, tenon_status status, double seconds) {
    char text[32];
    double value = seconds * (seconds < 1e-6 ? 1e9 : seconds < 1e-3 ? 1e6 : 1e3);
    snprintf(text, sizeof text, "%.*f %s", (value < 100) + (value < 10), value,
             seconds < 1e-6   ? "ns"
             : seconds < 1e-3 ? "us"
                              : "ms");
    print_cell(place, status == TENON_OK            ? text
                      : status == TENON_UNSUPPORTED ? "declines"
                                                    : "failed");
}

static void write_result(json_writer *json, const tenon_op *op, int64_t side, const column *place,
                         tenon_status status, double seconds) {
    char dtype[TENON_NAME_SIZE];
    json_begin_object(json, NULL);
    json_string(json, "op", tenon_op_describe(op)->name);
    json_string(json, "dtype", tenon_dtype_name(workload_dtype(op), dtype));
    json_begin_array(json, "shape");
    json_integer(json, NULL, side);
    json_integer(json, NULL, side);
    json_end_array(json);
    json_string(json, "backend", place->name);
    if (status == TENON_OK) {
        json_string(json, "status", "ok");
        json_number(json, "seconds", seconds);
    } else if (status == TENON_UNSUPPORTED) {
        json_string(json, "status", "declined");
    } else {
        json_string(json, "status", "failed");
        json_string(json, "error", tenon_last_error());
    }
    json_end_object(json);
}

static void time_row(bench *state, const tenon_op *op, int64_t side) {
    if (state->json == NULL) {
        char dtype[TENON_NAME_SIZE];
        printf("%-*s  %-7s  %4" PRId64 " x %-4" PRId64, state->op_width,
               tenon_op_describe(op)->name, tenon_dtype_name(workload_dtype(op), dtype), side,
               side);
    }
    for (int i = 0; i < state->column_count; i++) {
        const column *place = &state->columns[i];
        if (place->who.backend == NULL) {
            continue;
        }
        double seconds = 0;
        tenon_status status = measure(&place->who, op, side, &seconds);
        if (status != TENON_OK && status != TENON_UNSUPPORTED && state->first_failure[0] == '\0') {
            snprintf(state->first_failure, sizeof state->first_failure, "timing %s: %s",
                     place->name, tenon_last_error());
        }
        if (state->json != NULL) {
            write_result(state->json, op, side, place, status, seconds);
        } else {
            print_result(place, status, seconds);
        }
    }
    if (state->json == NULL) {
        putchar('\n');
    }
}

static int time_all(bench *state) {
    if (state->json != NULL) {
        write_heading(state);
    } else {
        print_heading(state);
    }
    /* Each row shows as it is done, and once nobody reads them the rest is not timed. */
    for (int row = 0; row < state->op_count * CLI_COUNT(sides) && fflush(stdout) == 0; row++) {
        time_row(state, state->ops[row / CLI_COUNT(sides)], sides[row % CLI_COUNT(sides)]);
    }
    if (state->json != NULL) {
        json_end_array(state->json);
        json_end_object(state->json);
    } else {
        print_absent_backends(state);
    }
    return state->first_failure[0] == '\0' ? CLI_OK : cli_fail("%s", state->first_failure);
}

static int run(char **arguments) {
    json_writer json = {.stream = stdout};
    bench state = {.op_width = (int)strlen("op")};
    state.ops =
        calloc(cli_argument_count(arguments) + CLI_COUNT(default_ops), sizeof(const tenon_op *));
    if (state.ops == NULL) {
        return cli_fail_memory();
    }
    int status = read_arguments(arguments, &state, &json);
    if (status == CLI_OK) {
        status = find_columns(&state);
    }
    if (status == CLI_OK) {
        status = time_all(&state);
    }
    for (int i = 0; i < state.column_count; i++) {
        free(state.columns[i].name);
    }
    free(state.columns);
    free(state.ops);
    return status;
}

const cli_command cli_bench_command = {
    .name = "bench",
    .summary = "time the installed backends side by side",
    .help = help,
    .run = run,
};
