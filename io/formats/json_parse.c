/* The parser runs twice: first to check and measure, and then to fill a block of that size. Text
 * that is refused therefore costs no memory. */
#include "base/text.h"
#include "formats/json.h"

#include <stdlib.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef struct {
    const char *start, *next, *end;
    size_t offset;
    char *block; /* NULL while it measures */
    size_t used;
} parser;

static tenon_status expected(const parser *self, const char *what) {
    return REFUSE("the JSON is damaged: expected %s at byte %zu%s", what,
                  self->offset + (size_t)(self->next - self->start),
                  self->next == self->end ? ", where it ends" : "");
}

static char peek(const parser *self) {
    return (char)(self->next < self->end ? *self->next : '\0');
}

static bool take(parser *self, const char *token) {
    size_t length = strlen(token);
    if ((size_t)(self->end - self->next) < length || memcmp(self->next, token, length) != 0) {
        return false;
    }
    self->next += length;
    return true;
}

static void skip_spaces(parser *self) {
    for (char c = peek(self); c == ' ' || c == '\n' || c == '\t' || c == '\r'; c = peek(self)) {
        self->next++;
    }
}

static bool take_mark(parser *self, const char *mark) {
    skip_spaces(self);
    return take(self, mark);
}

static void put(parser *self, const char *bytes, size_t size) {
    if (self->block != NULL) {
        memcpy(self->block + self->used, bytes, size);
    }
    self->used += size;
}

static void put_character(parser *self, uint32_t point) {
    static const unsigned char marks[] = {0, 0xC0, 0xE0, 0xF0};
    int more = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    char bytes[4];
    for (int i = more; i > 0; i--, point >>= 6) {
        bytes[i] = (char)(0x80 | (point & 0x3F));
    }
    bytes[0] = (char)(marks[more] | point);
    put(self, bytes, (size_t)more + 1);
}

/* One \uXXXX. */
static bool take_unit(parser *self, uint32_t *out) {
    char digits[5] = "";
    if (!take(self, "\\u") || self->end - self->next < 4) {
        return false;
    }
    memcpy(digits, self->next, 4);
    if (strspn(digits, "0123456789abcdefABCDEF") != 4) {
        return false;
    }
    self->next += 4;
    *out = (uint32_t)strtoul(digits, NULL, 16);
    return true;
}

static tenon_status read_escape(parser *self) {
    static const char letters[] = "\"\\/bfnrt";
    static const char meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter =
        self->end - self->next > 1 ? memchr(letters, self->next[1], sizeof letters - 1) : NULL;
    if (letter != NULL) {
        put(self, &meanings[letter - letters], 1);
        self->next += 2;
        return TENON_OK;
    }
    uint32_t point = 0;
    if (!take_unit(self, &point)) {
        return expected(self, "an escape such as \\n or \\u00e9");
    }
    if (point >= 0xD800 && point <= 0xDFFF) {
        uint32_t low = 0;
        if (point >= 0xDC00 || !take_unit(self, &low) || low < 0xDC00 || low > 0xDFFF) {
            return expected(self, "a whole surrogate pair");
        }
        point = 0x10000 + ((point - 0xD800) << 10) + (low - 0xDC00);
    }
    put_character(self, point);
    return TENON_OK;
}

/* From behind the opening quote. */
static tenon_status read_string(parser *self, uint32_t *length) {
    size_t first = self->used;
    for (;;) {
        const char *plain = self->next;
        for (char c = peek(self); (unsigned char)c >= ' ' && c != '"' && c != '\\';) {
            self->next++;
            c = peek(self);
        }
        if (self->block == NULL && !io_is_utf8(plain, (size_t)(self->next - plain))) {
            self->next = plain;
            return expected(self, "UTF-8 in the string");
        }
        put(self, plain, (size_t)(self->next - plain));
        if (take(self, "\"")) {
            *length = (uint32_t)(self->used - first);
            return TENON_OK;
        }
        TRY(peek(self) == '\\' ? read_escape(self) : expected(self, "a closing quote"));
    }
}

static bool take_digits(parser *self) {
    const char *first = self->next;
    while (peek(self) >= '0' && peek(self) <= '9') {
        self->next++;
    }
    return self->next > first;
}

static bool take_number(parser *self) {
    bool negative = take(self, "-");
    if (!take(self, "0") && !take_digits(self)) {
        return take(self, "Infinity") || (!negative && take(self, "NaN"));
    }
    if (take(self, ".") && !take_digits(self)) {
        return false;
    }
    if (take(self, "e") || take(self, "E")) {
        self->next += peek(self) == '+' || peek(self) == '-';
        return take_digits(self);
    }
    return true;
}

/* Reads a value, or only the bracket of a container. */
static tenon_status read_start(parser *self, tenon_json *value) {
    static const struct {
        const char *start;
        uint8_t kind;
    } kinds[] = {
        {"\"", TENON_JSON_STRING}, {"[", TENON_JSON_ARRAY},     {"{", TENON_JSON_OBJECT},
        {"true", TENON_JSON_TRUE}, {"false", TENON_JSON_FALSE}, {"null", TENON_JSON_NULL},
    };
    skip_spaces(self);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (peek(self) == kinds[i].start[0] && take(self, kinds[i].start)) {
            value->kind = kinds[i].kind;
            return value->kind == TENON_JSON_STRING ? read_string(self, &value->length) : TENON_OK;
        }
    }
    const char *first = self->next;
    if (!take_number(self)) {
        return expected(self, "a value");
    }
    value->kind = TENON_JSON_NUMBER;
    value->length = (uint32_t)(self->next - first);
    put(self, first, value->length);
    return TENON_OK;
}

/* Reads one item and, inside a container, the comma that may follow it. */
/* NOLINTNEXTLINE(misc-no-recursion): no deeper than JSON_DEPTH_LIMIT. */
static tenon_status read_item(parser *self, int depth, bool has_key, bool *has_next) {
    tenon_json value = {0};
    size_t position = self->used;
    size_t text = self->used += offsetof(tenon_json, text);
    if (has_key) {
        TRY(take_mark(self, "\"") ? read_string(self, &value.key_length)
                                  : expected(self, "a key in double quotes"));
        TRY(take_mark(self, ":") ? TENON_OK : expected(self, "':'"));
    }
    put(self, "", 1);
    TRY(read_start(self, &value));
    put(self, "", 1);
    self->used = position + json_value_size(self->used - text);

    if (value.kind == TENON_JSON_ARRAY || value.kind == TENON_JSON_OBJECT) {
        if (depth == JSON_DEPTH_LIMIT) {
            return REFUSE("the JSON is nested over %d deep", JSON_DEPTH_LIMIT);
        }
        bool is_object = value.kind == TENON_JSON_OBJECT;
        skip_spaces(self);
        for (bool more = peek(self) != (is_object ? '}' : ']'); more; value.length++) {
            TRY(read_item(self, depth + 1, is_object, &more));
        }
        if (!take(self, is_object ? "}" : "]")) {
            return expected(self, is_object ? "',' or '}'" : "',' or ']'");
        }
    }
    skip_spaces(self);
    *has_next = depth > 0 && take(self, ",");
    value.next = *has_next ? (uint32_t)(self->used - position) : 0;
    if (self->block != NULL) {
        memcpy(self->block + position, &value, offsetof(tenon_json, text));
    }
    return TENON_OK;
}

static tenon_status read_document(parser *self) {
    self->next = self->start;
    self->used = 0;
    take(self, BYTE_ORDER_MARK);
    bool has_next = false;
    TRY(read_item(self, 0, false, &has_next));
    return self->next == self->end ? TENON_OK : expected(self, "nothing more");
}

static tenon_status check_size(uint64_t size) {
    return size <= JSON_SIZE_LIMIT ? TENON_OK
                                   : REFUSE("the JSON has %llu bytes, and the limit is %d",
                                            (unsigned long long)size, JSON_SIZE_LIMIT);
}

tenon_status json_parse(const char *text, size_t size, size_t offset, tenon_json **out) {
    TRY(check_size(size));
    parser self = {.start = text, .end = text + size, .offset = offset};
    TRY(read_document(&self));
    self.block = malloc(self.used);
    if (self.block == NULL) {
        return io_fail_memory();
    }
    *out = (tenon_json *)self.block;
    return read_document(&self);
}

tenon_status json_read(const io_source *source, int64_t position, int64_t size, tenon_json **out) {
    TRY(check_size((uint64_t)size));
    char *text = malloc((size_t)size + 1);
    if (text == NULL) {
        return io_fail_memory();
    }
    tenon_status status = io_source_read_all(source, position, text, (size_t)size);
    if (status == TENON_OK) {
        status = json_parse(text, (size_t)size, (size_t)position, out);
    }
    free(text);
    return status;
}
