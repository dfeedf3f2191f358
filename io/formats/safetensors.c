#include "formats/safetensors.h"

#include "base/text.h"
#include "formats/json.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <tenon/runtime.h>
#include <tenon/tensor.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "safetensors is little-endian");

static const struct {
    const char *name;
    DLDataType dtype;
} dtypes[] = {
    {"BOOL", {kDLBool, 8, 1}},
    {"I8", {kDLInt, 8, 1}},
    {"I16", {kDLInt, 16, 1}},
    {"I32", {kDLInt, 32, 1}},
    {"I64", {kDLInt, 64, 1}},
    {"U8", {kDLUInt, 8, 1}},
    {"U16", {kDLUInt, 16, 1}},
    {"U32", {kDLUInt, 32, 1}},
    {"U64", {kDLUInt, 64, 1}},
    {"F16", {kDLFloat, 16, 1}},
    {"BF16", {kDLBfloat, 16, 1}},
    {"F32", {kDLFloat, 32, 1}},
    {"F64", {kDLFloat, 64, 1}},
    {"C64", {kDLComplex, 64, 1}},
    {"F8_E4M3", {kDLFloat8_e4m3fn, 8, 1}},
    {"F8_E4M3FNUZ", {kDLFloat8_e4m3fnuz, 8, 1}},
    {"F8_E5M2", {kDLFloat8_e5m2, 8, 1}},
    {"F8_E5M2FNUZ", {kDLFloat8_e5m2fnuz, 8, 1}},
    {"F8_E8M0", {kDLFloat8_e8m0fnu, 8, 1}},
    {"F6_E2M3", {kDLFloat6_e2m3fn, 6, 1}},
    {"F6_E3M2", {kDLFloat6_e3m2fn, 6, 1}},
    {"F4", {kDLFloat4_e2m1fn, 4, 1}},
};

/* Readers that settle a repeated key in different ways would see different tensors. */
static tenon_status find_field(const tenon_json *entry, const char *key, const tenon_json **out) {
    *out = tenon_json_get(entry, key);
    if (*out == NULL) {
        return REFUSE("it has no \"%s\"", key);
    }
    for (const tenon_json *item = tenon_json_first(entry); item != *out;
         item = tenon_json_next(item)) {
        if (strcmp(tenon_json_key(item, NULL), key) == 0) {
            return REFUSE("its \"%s\" is repeated", key);
        }
    }
    return TENON_OK;
}

static tenon_status read_dtype(const tenon_json *entry, DLDataType *out) {
    const tenon_json *field = NULL;
    TRY(find_field(entry, "dtype", &field));
    size_t length = 0;
    const char *name = tenon_json_string(field, &length);
    if (name == NULL || strlen(name) != length) {
        return REFUSE("its \"dtype\" is not a name");
    }
    for (size_t i = 0; i < COUNT_OF(dtypes); i++) {
        if (strcmp(dtypes[i].name, name) == 0) {
            *out = dtypes[i].dtype;
            return TENON_OK;
        }
    }
    return REFUSE("its dtype \"%.40s\" is none that Tenon knows in safetensors", name);
}

static tenon_status read_list(const tenon_json *entry, const char *key, int32_t limit,
                              int64_t *values, int32_t *count) {
    const tenon_json *list = NULL;
    TRY(find_field(entry, key, &list));
    if (tenon_json_kind_of(list) != TENON_JSON_ARRAY || tenon_json_count(list) > limit) {
        return REFUSE("its \"%s\" is not a list of up to %d numbers", key, limit);
    }
    *count = 0;
    for (const tenon_json *item = tenon_json_first(list); item; item = tenon_json_next(item)) {
        values[*count] = tenon_json_integer(item, -1);
        if (values[(*count)++] < 0) {
            return REFUSE("item %d of its \"%s\" is not an integer from 0 to 2**63 - 1", *count,
                          key);
        }
    }
    return TENON_OK;
}

tenon_status safetensors_parse_entry(const tenon_json *entry, io_array *out, int64_t *begin) {
    *out = (io_array){0};
    int64_t range[2] = {0, 0};
    int32_t count = 0;
    TRY(read_dtype(entry, &out->dtype));
    TRY(read_list(entry, "shape", TENON_MAX_RANK, out->shape, &out->ndim));
    TRY(read_list(entry, "data_offsets", 2, range, &count));
    TRY(io_array_count_bytes(out));
    if (count != 2) {
        return REFUSE("its \"data_offsets\" are not a start and an end");
    }
    if (range[1] - range[0] != out->data_bytes) {
        return REFUSE("its shape needs %" PRId64 " bytes, and its offsets are %" PRId64
                      " and %" PRId64,
                      out->data_bytes, range[0], range[1]);
    }
    *begin = range[0];
    return TENON_OK;
}

static const char *name_of_dtype(DLDataType dtype) {
    for (size_t i = 0; i < COUNT_OF(dtypes); i++) {
        if (io_same_dtype(dtypes[i].dtype, dtype)) {
            return dtypes[i].name;
        }
    }
    return NULL;
}

static tenon_status check_member(const char *name, const tenon_tensor *tensor) {
    if (!io_is_utf8(name, strlen(name))) {
        return REFUSE("the name \"%.200s\" is not UTF-8", name);
    }
    if (strcmp(name, SAFETENSORS_METADATA) == 0) {
        return REFUSE("safetensors keeps the name \"%s\" for itself", name);
    }
    DLDataType dtype = tenon_dltensor(tensor)->dtype;
    bool is_padded =
        dtype.bits < 8 && (tenon_flags(tensor) & DLPACK_FLAG_BITMASK_IS_SUBBYTE_TYPE_PADDED);
    if (name_of_dtype(dtype) == NULL || is_padded) {
        char text[TENON_NAME_SIZE];
        return FAIL(TENON_UNSUPPORTED, "safetensors has no %s%s, the dtype of \"%.200s\"",
                    is_padded ? "padded " : "", tenon_dtype_name(dtype, text), name);
    }
    return TENON_OK;
}

static int by_text(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static tenon_status check_names_differ(const char *const *names, size_t count) {
    const char **sorted = calloc(count + 1, sizeof *sorted);
    if (sorted == NULL) {
        return io_fail_memory();
    }
    memcpy(sorted, names, count * sizeof *names);
    qsort(sorted, count, sizeof *sorted, by_text);
    tenon_status status = TENON_OK;
    for (size_t i = 1; i < count && status == TENON_OK; i++) {
        if (strcmp(sorted[i - 1], sorted[i]) == 0) {
            status = REFUSE("the name \"%.200s\" is given twice", sorted[i]);
        }
    }
    free(sorted);
    return status;
}

/* The widest elements go first, which aligns every tensor without the gaps that the format forbids.
 */
static tenon_status place(const tenon_tensor *const *tensors, int64_t count, int64_t *order,
                          int64_t (*ranges)[2]) {
    static const uint8_t widths[] = {64, 32, 16, 8, 6, 4};
    int64_t end = 0;
    for (size_t width = 0; width < COUNT_OF(widths); width++) {
        for (int64_t i = 0; i < count; i++) {
            const DLTensor *view = tenon_dltensor(tensors[i]);
            if (view->dtype.bits == widths[width]) {
                io_array array;
                TRY(io_array_describe(view, &array));
                ranges[i][0] = end;
                if (__builtin_add_overflow(end, array.data_bytes, &end)) {
                    return REFUSE("the size in bytes overflows 64 bits");
                }
                ranges[i][1] = end;
                *order++ = i;
            }
        }
    }
    return TENON_OK;
}

/* Without `bytes` it only measures. */
typedef struct {
    char *bytes;
    size_t used, size;
} header_text;

__attribute__((format(printf, 2, 3))) static void add(header_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text->used +=
        (size_t)(text->bytes != NULL ? vsnprintf(text->bytes + text->used, text->size - text->used,
                                                 format, arguments)
                                     : vsnprintf(NULL, 0, format, arguments));
    va_end(arguments);
}

static void add_entry(header_text *text, const char *name, const DLTensor *view,
                      const int64_t *range) {
    add(text, "\"");
    for (const unsigned char *next = (const unsigned char *)name; *next != '\0'; next++) {
        add(text, *next < ' ' ? "\\u%04x" : *next == '"' || *next == '\\' ? "\\%c" : "%c", *next);
    }
    add(text, "\":{\"dtype\":\"%s\",\"shape\":[", name_of_dtype(view->dtype));
    for (int32_t axis = 0; axis < view->ndim; axis++) {
        add(text, "%s%" PRId64, axis > 0 ? "," : "", view->shape[axis]);
    }
    add(text, "],\"data_offsets\":[%" PRId64 ",%" PRId64 "]}", range[0], range[1]);
}

static void add_object(header_text *text, const char *const *names,
                       const tenon_tensor *const *tensors, int64_t count, int64_t (*ranges)[2]) {
    text->used = SAFETENSORS_PREFIX_SIZE;
    add(text, "{");
    for (int64_t i = 0; i < count; i++) {
        add(text, "%s", i > 0 ? "," : "");
        add_entry(text, names[i], tenon_dltensor(tensors[i]), ranges[i]);
    }
    add(text, "}%*s", (int)(7 - text->used % 8), "");
}

static tenon_status format_placed(const char *const *names, const tenon_tensor *const *tensors,
                                  int64_t count, int64_t (*ranges)[2], char **out, size_t *size) {
    header_text text = {0};
    add_object(&text, names, tensors, count, ranges);
    uint64_t length = text.used - SAFETENSORS_PREFIX_SIZE;
    if (length > JSON_SIZE_LIMIT) {
        return REFUSE("its header would have %" PRIu64 " bytes, and the limit is %d", length,
                      JSON_SIZE_LIMIT);
    }
    *size = text.used;
    text.size = text.used + 1;
    *out = text.bytes = malloc(text.size);
    if (text.bytes == NULL) {
        return io_fail_memory();
    }
    memcpy(text.bytes, &length, sizeof length);
    add_object(&text, names, tensors, count, ranges);
    return TENON_OK;
}

tenon_status safetensors_format_header(const char *const *names, const tenon_tensor *const *tensors,
                                       int64_t count, int64_t *order, char **out, size_t *size) {
    for (int64_t i = 0; i < count; i++) {
        TRY(check_member(names[i], tensors[i]));
    }
    TRY(check_names_differ(names, (size_t)count));
    int64_t(*ranges)[2] = calloc((size_t)count + 1, sizeof *ranges);
    tenon_status status = ranges != NULL ? place(tensors, count, order, ranges) : io_fail_memory();
    if (status == TENON_OK) {
        status = format_placed(names, tensors, count, ranges, out, size);
    }
    free(ranges);
    return status;
}
