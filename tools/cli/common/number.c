#include "common/number.h"

#include "common/report.h"

#include <tenon/tenon.h>

bool number_parse(const char *text, tenon_number *out) {
    return tenon_number_parse(text, out) == TENON_OK;
}

DLDataType number_default_dtype(tenon_number_kind kind) {
    static const DLDataType dtypes[] = {
        [TENON_NUMBER_BOOL] = {kDLBool, 8, 1},
        [TENON_NUMBER_INTEGER] = {kDLInt, 64, 1},
        [TENON_NUMBER_FLOAT] = {kDLFloat, 64, 1},
        [TENON_NUMBER_COMPLEX] = {kDLComplex, 128, 1},
    };
    return dtypes[kind];
}

int number_to_scalar(const tenon_number *value, DLDataType dtype, tenon_tensor **out) {
    void *data = NULL;
    if (tenon_scalar(dtype, 0, out) != TENON_OK ||
        tenon_mutable_data(*out, dtype, 0, kDLCPU, &data) != TENON_OK) {
        return cli_fail_library();
    }
    /* Scripts print whole numbers as 255.0, so the value gives the kind, and not the spelling. */
    tenon_number by_value = {.kind = TENON_NUMBER_NONE, .text = value->text};
    if (tenon_number_store(&by_value, dtype, data) != TENON_OK) {
        char name[TENON_NAME_SIZE];
        return cli_fail("the number %s does not fit %s, the dtype that it has to take; convert the "
                        "array with `tenon run cast`",
                        value->text, tenon_dtype_name(dtype, name));
    }
    return CLI_OK;
}
