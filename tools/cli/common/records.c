#include "common/records.h"

#include "common/report.h"

#include <string.h>

const char *cli_field(const tenon_field *fields, int32_t field_count, const char *key) {
    for (int32_t i = 0; i < field_count; i++) {
        if (strcmp(fields[i].key, key) == 0) {
            return fields[i].value;
        }
    }
    return "";
}

static void print_op_name(void *ctx, const tenon_field *fields, int32_t field_count) {
    enum { LINE_WIDTH = 88 };
    size_t *column = ctx;
    const char *name = cli_field(fields, field_count, "name");
    if (*column > 0 && *column + 1 + strlen(name) > LINE_WIDTH) {
        putchar('\n');
        *column = 0;
    }
    *column += (size_t)printf("%s%s", *column == 0 ? "  " : " ", name);
}

int cli_print_op_names(void) {
    size_t column = 0;
    tenon_status status = tenon_inspect("ops", print_op_name, &column);
    putchar('\n');
    return status == TENON_OK ? CLI_OK : cli_fail_library();
}
