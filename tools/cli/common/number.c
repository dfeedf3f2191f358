#include "common/number.h"

#include "common/report.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <tenon/tenon.h>

_Static_assert(LDBL_MANT_DIG >= 64, "a long double must hold every 64-bit integer");

static const char spaces[] = " \t\r\n";

static bool is_blank(const char *text) {
    return text[strspn(text, spaces)] == '\0';
}

static bool is_word(const char *text, const char *word) {
    return strncasecmp(text, word, strlen(word)) == 0 && is_blank(text + strlen(word));
}

bool number_parse(const char *text, number *out) {
    *out = (number){.text = text, .kind = NUMBER_BOOL};
    text += strspn(text, spaces);
    if (is_word(text, "true") || is_word(text, "false")) {
        out->exact = out->real = is_word(text, "true");
        return true;
    }
    char *end = NULL;
    out->real = strtod(text, &end);
    out->exact = strtold(text, NULL);
    if (end == text) {
        return false;
    }
    if (is_blank(end)) {
        char *integer_end = NULL;
        (void)strtoull(text, &integer_end, strpbrk(text, "xX") != NULL ? 16 : 10);
        out->kind = integer_end == end ? NUMBER_INTEGER : NUMBER_REAL;
        return true;
    }
    out->kind = NUMBER_COMPLEX;
    if (*end == '+' || *end == '-') {
        out->imaginary = strtod(end, &end);
    } else {
        out->imaginary = out->real;
        out->exact = out->real = 0;
    }
    return is_word(end, "j");
}

DLDataType number_default_dtype(number_kind kind) {
    static const DLDataType dtypes[] = {
        [NUMBER_BOOL] = {kDLBool, 8, 1},
        [NUMBER_INTEGER] = {kDLInt, 64, 1},
        [NUMBER_REAL] = {kDLFloat, 64, 1},
        [NUMBER_COMPLEX] = {kDLComplex, 128, 1},
    };
    return dtypes[kind];
}

static bool fits(const number *value, DLDataType dtype) {
    if (value->kind == NUMBER_COMPLEX) {
        return dtype.code == kDLComplex;
    }
    if (dtype.code != kDLInt && dtype.code != kDLUInt && dtype.code != kDLBool) {
        return true;
    }
    long double end = ldexpl(1, dtype.code == kDLBool ? 1 : dtype.bits - (dtype.code == kDLInt));
    return value->exact == truncl(value->exact) && value->exact < end &&
           value->exact >= (dtype.code == kDLInt ? -end : 0);
}

int number_to_scalar(const number *value, DLDataType dtype, tenon_tensor **out) {
    if (!fits(value, dtype)) {
        char name[TENON_NAME_SIZE];
        return cli_fail("the number %s does not fit %s, the dtype that it has to take; convert the "
                        "array with `tenon run cast`",
                        value->text, tenon_dtype_name(dtype, name));
    }
    /* What one double cannot carry is written in afterwards. */
    bool wide_integer = dtype.bits == 64 && (dtype.code == kDLInt || dtype.code == kDLUInt);
    void *data = NULL;
    if (tenon_scalar(dtype, wide_integer ? 0 : value->real, out) != TENON_OK ||
        tenon_mutable_data(*out, dtype, 0, kDLCPU, &data) != TENON_OK) {
        return cli_fail_library();
    }
    if (wide_integer && dtype.code == kDLInt) {
        *(int64_t *)data = (int64_t)value->exact;
    } else if (wide_integer) {
        *(uint64_t *)data = (uint64_t)value->exact;
    } else if (dtype.code == kDLComplex && dtype.bits == 64) {
        ((float *)data)[1] = (float)value->imaginary;
    } else if (dtype.code == kDLComplex && dtype.bits == 128) {
        ((double *)data)[1] = value->imaginary;
    }
    return CLI_OK;
}
