#include "run/summary.h"

#include "check/reference/number.h"
#include "common/report.h"

#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <tenon/tenon.h>

enum { SHOWN_WHOLE = 8, SHOWN_AT_EACH_END = 3, PART_SIZE = 40, CELL_SIZE = 2 * PART_SIZE + 2 };

typedef union {
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
} element;

/* With enough digits to tell the value from its neighbours in its dtype. */
static void format_real(const char *data, uint8_t code, int bits, char cell[PART_SIZE]) {
    double value = (double)load_number(find_type((DLDataType){code, (uint8_t)bits, 1}), data).re;
    for (int digits = bits == 16 ? 5 : bits == 32 ? 6 : 15; digits <= 17; digits++) {
        snprintf(cell, PART_SIZE, "%.*g", digits, isnan(value) ? NAN : value);
        if (bits == 16 || (bits == 32 ? strtof(cell, NULL) : strtod(cell, NULL)) == value) {
            break;
        }
    }
}

static void format_integer(const char *data, DLDataType dtype, char cell[CELL_SIZE]) {
    element raw = {.u64 = 0};
    memcpy(&raw, data, dtype.bits / 8U);
    uint64_t value = dtype.bits == 8    ? raw.u8
                     : dtype.bits == 16 ? raw.u16
                     : dtype.bits == 32 ? raw.u32
                                        : raw.u64;
    uint64_t sign = UINT64_C(1) << (dtype.bits - 1);
    if (dtype.code == kDLBool) {
        snprintf(cell, CELL_SIZE, "%s", value != 0 ? "true" : "false");
    } else if (dtype.code == kDLInt) {
        snprintf(cell, CELL_SIZE, "%" PRId64, (int64_t)((value ^ sign) - sign));
    } else {
        snprintf(cell, CELL_SIZE, "%" PRIu64, value);
    }
}

static void format_element(const char *data, DLDataType dtype, char cell[CELL_SIZE]) {
    if (dtype.code == kDLComplex) {
        char real[PART_SIZE];
        char imaginary[PART_SIZE];
        format_real(data, kDLFloat, dtype.bits / 2, real);
        format_real(data + dtype.bits / 16, kDLFloat, dtype.bits / 2, imaginary);
        snprintf(cell, CELL_SIZE, "%s%s%sj", real, imaginary[0] == '-' ? "" : "+", imaginary);
    } else if (dtype.code == kDLFloat || dtype.code == kDLBfloat) {
        format_real(data, dtype.code, dtype.bits, cell);
    } else {
        format_integer(data, dtype, cell);
    }
}

static bool can_format(DLDataType dtype) {
    int part = dtype.code == kDLComplex ? dtype.bits / 2 : dtype.bits;
    bool integer = dtype.code == kDLInt || dtype.code == kDLUInt || dtype.code == kDLBool;
    bool real = dtype.code == kDLFloat || (dtype.code == kDLBfloat && part == 16) ||
                dtype.code == kDLComplex;
    return dtype.lanes == 1 && (integer || real) &&
           (part == 16 || part == 32 || part == 64 || (part == 8 && integer));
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
