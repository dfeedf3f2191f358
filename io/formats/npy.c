/* A .npy file is a magic string, a version, a length, that many bytes of a Python dict such as
 *
 *     {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }
 *
 * padded with spaces up to a newline, and then the elements. */
#include "formats/npy.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NATIVE_ORDER (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>')

enum { MAGIC_SIZE = 6, VERSION_1_PREFIX_SIZE = 10, WORD_SIZE = 32 };

/* NumPy writes a kind and a size. It also reads C's type letters, and names, which take no mark of
 * byte order. The sizes of `long` and of pointers are those of 64-bit Linux. */
static const struct {
    const char *name;
    DLDataType dtype;
    const char *letters;
    const char *words; /* each between spaces */
} dtypes[] = {
    {"b1", {kDLBool, 8, 1}, "?", " bool bool_ bool8 "},
    {"i1", {kDLInt, 8, 1}, "b", " int8 byte "},
    {"i2", {kDLInt, 16, 1}, "h", " int16 short "},
    {"i4", {kDLInt, 32, 1}, "i", " int32 intc "},
    {"i8", {kDLInt, 64, 1}, "lqnp", " int64 int int_ intp int0 long longlong "},
    {"u1", {kDLUInt, 8, 1}, "B", " uint8 ubyte "},
    {"u2", {kDLUInt, 16, 1}, "H", " uint16 ushort "},
    {"u4", {kDLUInt, 32, 1}, "I", " uint32 uintc "},
    {"u8", {kDLUInt, 64, 1}, "LQNP", " uint64 uint uintp uint0 ulong ulonglong "},
    {"f2", {kDLFloat, 16, 1}, "e", " float16 half "},
    {"f4", {kDLFloat, 32, 1}, "f", " float32 single "},
    {"f8", {kDLFloat, 64, 1}, "d", " float64 float float_ double "},
    {"c8", {kDLComplex, 64, 1}, "F", " complex64 csingle singlecomplex "},
    {"c16", {kDLComplex, 128, 1}, "D", " complex128 complex complex_ cdouble cfloat "},
};

typedef struct {
    const char *start; /* of the file */
    const char *next;
    const char *end;
} scanner;

#define refuse(...) (io_explain(__VA_ARGS__), false)

static bool expected(const scanner *text, const char *what) {
    return refuse("the .npy header is damaged: expected %s at byte %td", what,
                  text->next - text->start);
}

tenon_status npy_header_size(const void *bytes, size_t size, size_t *out) {
    const unsigned char *prefix = bytes;
    if (size == 0 || memcmp(prefix, NPY_MAGIC, size < MAGIC_SIZE ? size : MAGIC_SIZE) != 0) {
        return REFUSE("not a .npy file: it does not start with \\x93NUMPY");
    }
    if (size < NPY_PREFIX_SIZE) {
        return REFUSE("truncated: it ends after %zu bytes, inside the header", size);
    }
    if (prefix[6] < 1 || prefix[6] > 3 || prefix[7] != 0) {
        return REFUSE("its .npy format is %d.%d; Tenon reads 1.0, 2.0 and 3.0", prefix[6],
                      prefix[7]);
    }
    uint64_t length = prefix[8] | (uint64_t)prefix[9] << 8;
    if (prefix[6] > 1) {
        length |= (uint64_t)prefix[10] << 16 | (uint64_t)prefix[11] << 24;
    }
    uint64_t total = length + (prefix[6] > 1 ? NPY_PREFIX_SIZE : VERSION_1_PREFIX_SIZE);
    if (length < 2) {
        return REFUSE("the .npy header is damaged: its length is %" PRIu64, length);
    }
    if (total > NPY_HEADER_LIMIT) {
        return REFUSE("it claims a header of %" PRIu64 " bytes, and the limit is %d", length,
                      NPY_HEADER_LIMIT - NPY_PREFIX_SIZE);
    }
    *out = (size_t)total;
    return TENON_OK;
}

/* Skips spaces, and returns the next character without taking it: 0 at the end. */
static char peek(scanner *text) {
    while (text->next < text->end && *text->next != '\0' && strchr(" \t\r\n", *text->next)) {
        text->next++;
    }
    return (char)(text->next < text->end ? *text->next : 0);
}

static bool take(scanner *text, const char *token) {
    size_t length = strlen(token);
    peek(text);
    if ((size_t)(text->end - text->next) < length || memcmp(text->next, token, length) != 0) {
        return false;
    }
    text->next += length;
    return true;
}

static bool read_string(scanner *text, char word[WORD_SIZE]) {
    take(text, "u"); /* as Python 2 wrote some */
    char quote = peek(text);
    if (quote != '\'' && quote != '"') {
        return expected(text, "a quoted string");
    }
    const char *first = text->next + 1;
    const char *last = memchr(first, quote, (size_t)(text->end - first));
    if (last == NULL || last - first >= WORD_SIZE || memchr(first, 0, (size_t)(last - first))) {
        return expected(text, "a short quoted string");
    }
    memcpy(word, first, (size_t)(last - first));
    word[last - first] = '\0';
    text->next = last + 1;
    return true;
}

static const char *why_not_a_tensor(char kind) {
    switch (kind) {
    case 'O':
        return "pickled Python objects, which Tenon never loads; save a numeric array";
    case 'S':
    case 'U':
        return "strings, not numbers";
    case 'M':
    case 'm':
        return "dates or durations; save it as .astype('int64')";
    case 'V':
        return "raw bytes, as NumPy saves bfloat16 and float8; save it as .astype('float32')";
    default:
        return "elements that Tenon has no dtype for; save it as .astype('float64')";
    }
}

static bool find_dtype(const char *descr, const char *code, DLDataType *out) {
    char word[WORD_SIZE + 2];
    snprintf(word, sizeof word, " %s ", descr);
    char *end = NULL;
    long size = code[0] != '\0' ? strtol(code + 1, &end, 10) : 0;
    for (size_t i = 0; code[0] != '\0' && i < COUNT_OF(dtypes); i++) {
        bool by_size = code[0] == dtypes[i].name[0] && size == dtypes[i].dtype.bits / 8 && !*end;
        bool by_letter = code[1] == '\0' && strchr(dtypes[i].letters, code[0]) != NULL;
        bool by_word = strchr(descr, ' ') == NULL && strstr(dtypes[i].words, word) != NULL;
        if (by_size || by_letter || by_word) {
            *out = dtypes[i].dtype;
            return true;
        }
    }
    return false;
}

static bool refuse_structured(void) {
    return refuse("it holds a structured array; save each field to its own file");
}

/* A dtype may come with the empty shape of its elements, as in ('<f4', ()) and '()<f4'. */
static bool read_dtype(scanner *text, io_array *out) {
    bool in_tuple = take(text, "(");
    char descr[WORD_SIZE];
    if (peek(text) == '[' || peek(text) == '(') {
        return refuse_structured();
    }
    if (!read_string(text, descr)) {
        return false;
    }
    if (in_tuple && !(take(text, ",") && take(text, "(") && take(text, ")") && take(text, ")"))) {
        return refuse_structured();
    }
    char *shape = strstr(descr, "()");
    if (shape != NULL && shape <= descr + 1) {
        memmove(shape, shape + 2, strlen(shape + 2) + 1);
    }
    const char *code = descr + (descr[0] != '\0' && strchr("<>|=", descr[0]) != NULL);
    if (!find_dtype(descr, code, &out->dtype)) {
        return strchr(code, ',') != NULL
                   ? refuse_structured()
                   : refuse("its dtype '%s' holds %s", descr, why_not_a_tensor(code[0]));
    }
    out->swapped = out->dtype.bits > 8 && descr[0] == (NATIVE_ORDER == '<' ? '>' : '<');
    return true;
}

static bool read_order(scanner *text, io_array *out) {
    out->fortran_order = take(text, "True");
    return out->fortran_order || take(text, "False") || expected(text, "True or False");
}

static bool read_size(scanner *text, int64_t *out) {
    if (peek(text) == '-') {
        return refuse("its shape has a negative size");
    }
    const char *first = text->next;
    for (*out = 0; text->next < text->end && *text->next >= '0' && *text->next <= '9';
         text->next++) {
        if (__builtin_mul_overflow(*out, 10, out) ||
            __builtin_add_overflow(*out, *text->next - '0', out)) {
            return refuse("its shape has a size that overflows 64 bits");
        }
    }
    if (text->next == first) {
        return expected(text, "a size");
    }
    if (*first == '0' && text->next - first > 1) {
        return refuse("its shape has a size with a leading zero at byte %td, as if its writer "
                      "separated thousands",
                      first - text->start);
    }
    take(text, "L"); /* Python 2's long integers */
    return true;
}

static bool read_shape(scanner *text, io_array *out) {
    if (!take(text, "(")) {
        return expected(text, "a shape in brackets");
    }
    for (out->ndim = 0; !take(text, ")"); out->ndim++) {
        if (out->ndim == TENON_MAX_RANK) {
            return refuse("its shape has over %d dimensions", TENON_MAX_RANK);
        }
        if (!read_size(text, &out->shape[out->ndim])) {
            return false;
        }
        if (!take(text, ",") && peek(text) != ')') {
            return expected(text, "',' or ')'");
        }
    }
    return true;
}

static bool read_dict(scanner *text, io_array *out) {
    enum { KEY_COUNT = 3 };
    struct {
        const char *name;
        bool (*read)(scanner *text, io_array *out);
        bool seen;
    } keys[KEY_COUNT] = {
        {"descr", read_dtype, false},
        {"fortran_order", read_order, false},
        {"shape", read_shape, false},
    };
    if (!take(text, "{")) {
        return expected(text, "'{'");
    }
    while (!take(text, "}")) {
        char name[WORD_SIZE];
        if (!read_string(text, name) || !(take(text, ":") || expected(text, "':'"))) {
            return false;
        }
        int key = 0;
        while (key < KEY_COUNT && strcmp(keys[key].name, name) != 0) {
            key++;
        }
        if (key == KEY_COUNT || keys[key].seen) {
            return refuse("the .npy header is damaged: the key '%s' is %s", name,
                          key == KEY_COUNT ? "unknown" : "repeated");
        }
        keys[key].seen = true;
        if (!keys[key].read(text, out)) {
            return false;
        }
        if (!take(text, ",") && peek(text) != '}') {
            return expected(text, "',' or '}'");
        }
    }
    for (int key = 0; key < KEY_COUNT; key++) {
        if (!keys[key].seen) {
            return refuse("the .npy header is damaged: it lacks '%s'", keys[key].name);
        }
    }
    peek(text);
    return text->next == text->end || expected(text, "only spaces");
}

tenon_status npy_parse_header(const void *bytes, size_t size, io_array *out) {
    *out = (io_array){0};
    size_t header_size = 0;
    TRY(npy_header_size(bytes, size, &header_size));
    if (size < header_size) {
        return REFUSE("truncated: it ends after %zu bytes, inside a header of %zu", size,
                      header_size);
    }
    const char *start = bytes;
    scanner text = {
        .start = start,
        .next = start + (start[MAGIC_SIZE] > 1 ? NPY_PREFIX_SIZE : VERSION_1_PREFIX_SIZE),
        .end = start + header_size,
    };
    if (!read_dict(&text, out)) {
        return TENON_INVALID;
    }
    /* NumPy overlooks this, and then returns every element shifted by a byte. */
    if (text.end[-1] == '\r') {
        return REFUSE("its line endings were converted, which damages the data; copy it in "
                      "binary mode");
    }
    return io_array_count_bytes(out);
}

size_t npy_format_header(const io_array *header, char buffer[NPY_WRITTEN_HEADER_SIZE]) {
    const char *name = NULL;
    for (size_t i = 0; i < COUNT_OF(dtypes); i++) {
        if (io_same_dtype(dtypes[i].dtype, header->dtype)) {
            name = dtypes[i].name;
        }
    }
    if (name == NULL) {
        return 0;
    }
    size_t used = VERSION_1_PREFIX_SIZE;
    used += (size_t)snprintf(buffer + used, NPY_WRITTEN_HEADER_SIZE - used,
                             "{'descr': '%c%s', 'fortran_order': %s, 'shape': (",
                             header->dtype.bits > 8 ? NATIVE_ORDER : '|', name,
                             header->fortran_order ? "True" : "False");
    for (int32_t i = 0; i < header->ndim; i++) {
        used += (size_t)snprintf(buffer + used, NPY_WRITTEN_HEADER_SIZE - used, "%s%" PRId64,
                                 i > 0 ? ", " : "", header->shape[i]);
    }
    used += (size_t)snprintf(buffer + used, NPY_WRITTEN_HEADER_SIZE - used, "%s), }",
                             header->ndim == 1 ? "," : "");

    size_t total = (used / 64 + 1) * 64;
    memset(buffer + used, ' ', total - used);
    buffer[total - 1] = '\n';
    size_t length = total - VERSION_1_PREFIX_SIZE;
    const unsigned char prefix[] = {0x93, 'N', 'U', 'M',           'P',
                                    'Y',  1,   0,   length & 0xFF, length >> 8};
    memcpy(buffer, prefix, sizeof prefix);
    return total;
}
