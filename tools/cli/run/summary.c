#include "run/summary.h"

#include "common/report.h"

#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <tenon/number.h>
#include <tenon/tenon.h>

enum { SHOWN_WHOLE = 8, SHOWN_AT_EACH_END = 3, PART_SIZE = 40, CELL_SIZE = 2 * PART_SIZE + 2 };

/* The dtype of a complex number's parts; any other dtype itself. */
static DLDataType part_dtype(DLDataType dtype) {
    return dtype.code == kDLComplex ? (DLDataType){kDLFloat, dtype.bits / 2, dtype.lanes} : dtype;
}

static bool can_format(DLDataType dtype) {
    return tenon_dtype_kind(part_dtype(dtype)) != TENON_NUMBER_NONE;
}

/* With enough digits to tell the value from its neighbours in its dtype. */
static void format_real(double value, int bits, char cell[PART_SIZE]) {
    for (int digits = bits == 16 ? 5 : bits == 32 ? 6 : 15; digits <= 17; digits++) {
        snprintf(cell, PART_SIZE, "%.*g", digits, isnan(value) ? NAN : value);
        if (bits == 16 || (bits == 32 ? strtof(cell, NULL) : strtod(cell, NULL)) == value) {
            break;
        }
    }
}

static void format_element(const char *data, DLDataType dtype, char cell[CELL_SIZE]) {
    DLDataType part = part_dtype(dtype);
    tenon_number value = {0};
    tenon_number_load(data, part, &value);
    if (dtype.code == kDLComplex) {
        char real[PART_SIZE];
        char imaginary[PART_SIZE];
        format_real(value.real, part.bits, real);
        tenon_number_load(data + part.bits / 8, part, &value);
        format_real(value.real, part.bits, imaginary);
        snprintf(cell, CELL_SIZE, "%s%s%sj", real, imaginary[0] == '-' ? "" : "+", imaginary);
    } else if (value.kind == TENON_NUMBER_FLOAT) {
        format_real(value.real, part.bits, cell);
    } else if (value.kind == TENON_NUMBER_BOOL) {
        snprintf(cell, CELL_SIZE, "%s", value.magnitude != 0 ? "true" : "false");
    } else {
        snprintf(cell, CELL_SIZE, "%s%" PRIu64, value.is_negative ? "-" : "", value.magnitude);
    }
}

/* The position to show after `index`, out of `count`. */
static int64_t next_shown(int64_t index, int64_t count) {
    return count > SHOWN_WHOLE && index == SHOWN_AT_EACH_END - 1 ? count - SHOWN_AT_EACH_END
                                                                 : index + 1;
}

/* Prints one row along the last axis with cells of `width`; with a width of 0, only measures it.
 * Returns the width that its cells need. */
static int print_row(const DLTensor *view, int64_t row, int width) {
    int64_t indices[TENON_MAX_RANK];
    int64_t offset = 0;
    for (int32_t axis = view->ndim - 2; axis >= 0; axis--) {
        indices[axis] = row % view->shape[axis];
        offset += indices[axis] * view->strides[axis];
        row /= view->shape[axis];
    }
    for (int32_t axis = 0; width > 0 && view->ndim > 2 && axis < view->ndim - 1; axis++) {
        printf("%s%*" PRId64 "%s", axis == 0 ? "[" : ", ",
               snprintf(NULL, 0, "%" PRId64, view->shape[axis] - 1), indices[axis],
               axis == view->ndim - 2 ? "]  " : "");
    }

    int64_t columns = view->ndim > 0 ? view->shape[view->ndim - 1] : 1;
    int64_t step = view->ndim > 0 ? view->strides[view->ndim - 1] : 0;
    int needed = 0;
    for (int64_t column = 0; column < columns; column = next_shown(column, columns)) {
        char cell[CELL_SIZE];
        format_element((const char *)view->data + (offset + column * step) * (view->dtype.bits / 8),
                       view->dtype, cell);
        needed = MAX(needed, (int)strlen(cell));
        if (width > 0) {
            bool gap = next_shown(column, columns) != column + 1;
            printf("%*s%s", width, cell, column == columns - 1 ? "\n" : gap ? "  ...  " : "  ");
        }
    }
    return needed;
}

static void print_values(const DLTensor *view) {
    int64_t rows = 1;
    for (int32_t axis = 0; axis < view->ndim - 1; axis++) {
        rows *= view->shape[axis];
    }
    int width = 0;
    for (int64_t row = 0; row < rows; row = next_shown(row, rows)) {
        int needed = print_row(view, row, 0);
        width = MAX(width, needed);
    }
    for (int64_t row = 0; width > 0 && row < rows; row = next_shown(row, rows)) {
        print_row(view, row, width);
        if (next_shown(row, rows) != row + 1) {
            puts("...");
        }
    }
}

int summary_print(const tenon_tensor *tensor) {
    const DLTensor *view = tenon_dltensor(tensor);
    tenon_tensor *copy = NULL;
    if (view->device.device_type != kDLCPU && can_format(view->dtype)) {
        if (tenon_copy_to(tensor, (DLDevice){kDLCPU, 0}, &copy) != TENON_OK) {
            return cli_fail_library();
        }
        view = tenon_dltensor(copy);
    }
    char name[TENON_NAME_SIZE];
    printf("%s (", tenon_dtype_name(view->dtype, name));
    for (int32_t axis = 0; axis < view->ndim; axis++) {
        printf("%s%" PRId64, axis > 0 ? ", " : "", view->shape[axis]);
    }
    puts(view->ndim == 1 ? ",)" : ")");
    if (can_format(view->dtype)) {
        print_values(view);
    }
    tenon_release(copy);
    return CLI_OK;
}
