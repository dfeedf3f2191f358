#include "value/attrs.h"

#include "base/error.h"

static struct attr *find(const tenon_attrs *attrs, const char *name) {
    for (int32_t i = 0; attrs && name && i < attrs->count; i++) {
        if (strcmp(attrs->items[i].name, name) == 0) {
            return &attrs->items[i];
        }
    }
    return NULL;
}

static bool serves_as(const struct attr *attr, tenon_attr_kind kind) {
    return attr->kind == kind ||
           (attr->kind == TENON_ATTR_INT &&
            (kind == TENON_ATTR_FLOAT || kind == TENON_ATTR_BOOL || kind == TENON_ATTR_INTS));
}

static const struct attr *find_as(const tenon_attrs *attrs, const char *name,
                                  tenon_attr_kind kind) {
    const struct attr *attr = find(attrs, name);
    return attr && serves_as(attr, kind) ? attr : NULL;
}

int32_t attr_int(const tenon_attrs *attrs, const char *name, int64_t *out) {
    const struct attr *attr = find_as(attrs, name, TENON_ATTR_INT);
    if (attr) {
        *out = attr->integer;
    }
    return attr != NULL;
}

int32_t attr_float(const tenon_attrs *attrs, const char *name, double *out) {
    const struct attr *attr = find_as(attrs, name, TENON_ATTR_FLOAT);
    if (attr) {
        *out = attr->kind == TENON_ATTR_INT ? (double)attr->integer : attr->real;
    }
    return attr != NULL;
}

int32_t attr_ints(const tenon_attrs *attrs, const char *name, int32_t *count,
                  const int64_t **values) {
    const struct attr *attr = find_as(attrs, name, TENON_ATTR_INTS);
    if (attr) {
        *count = attr->kind == TENON_ATTR_INT ? 1 : attr->list.count;
        *values = attr->kind == TENON_ATTR_INT ? &attr->integer : attr->list.values;
    }
    return attr != NULL;
}

int32_t attr_dtype(const tenon_attrs *attrs, const char *name, DLDataType *out) {
    const struct attr *attr = find_as(attrs, name, TENON_ATTR_DTYPE);
    if (attr) {
        *out = attr->dtype;
    }
    return attr != NULL;
}

int32_t attr_device(const tenon_attrs *attrs, const char *name, DLDevice *out) {
    const struct attr *attr = find_as(attrs, name, TENON_ATTR_DEVICE);
    if (attr) {
        *out = attr->device;
    }
    return attr != NULL;
}

int32_t attr_text(const tenon_attrs *attrs, const char *name, const char **out) {
    const struct attr *attr = find_as(attrs, name, TENON_ATTR_TEXT);
    if (attr) {
        *out = attr->text;
    }
    return attr != NULL;
}

static const char *kind_text(tenon_attr_kind kind) {
    static const char texts[][20] = {"an integer", "a float",  "a bool",  "a list of integers",
                                     "a dtype",    "a device", "a string"};
    return texts[kind];
}

COLD static tenon_status fail_unknown(const char *name, const tenon_op_info *op) {
    struct suggestion suggestion = suggestion_for(word_of(name));
    for (int32_t i = 0; i < op->attr_count; i++) {
        suggestion_consider(&suggestion, op->attrs[i].name);
    }
    struct text text;
    text_start(&text);
    suggestion_add(&suggestion, &text);
    text_add(&text, "; it takes %s", op->attr_count ? "" : "none");
    for (int32_t i = 0; i < op->attr_count; i++) {
        text_add(&text, "%s%s", i ? ", " : "", op->attrs[i].name);
    }
    return FAIL(TENON_INVALID, "%s: no attribute \"%.100s\"%s", op->name, name, text.data);
}

tenon_status attrs_check(const tenon_attrs *attrs, const tenon_op_info *op, bool check_required) {
    for (int32_t i = 0; attrs && i < attrs->count; i++) {
        const struct attr *attr = &attrs->items[i];
        int32_t at = 0;
        while (at < op->attr_count && strcmp(op->attrs[at].name, attr->name) != 0) {
            at++;
        }
        if (at == op->attr_count) {
            return fail_unknown(attr->name, op);
        }
        if (!serves_as(attr, op->attrs[at].kind)) {
            return FAIL(TENON_INVALID, "%s: the attribute \"%s\" must be %s, not %s", op->name,
                        attr->name, kind_text(op->attrs[at].kind), kind_text(attr->kind));
        }
    }
    for (int32_t i = 0; check_required && i < op->attr_count; i++) {
        if (op->attrs[i].required && !find(attrs, op->attrs[i].name)) {
            return FAIL(TENON_INVALID, "%s: needs the attribute \"%s\", %s", op->name,
                        op->attrs[i].name, kind_text(op->attrs[i].kind));
        }
    }
    return TENON_OK;
}

tenon_status tenon_attrs_new(tenon_attrs **out) {
    if (!out) {
        return fail_null("tenon_attrs_new", "out");
    }
    *out = calloc(1, sizeof **out);
    return *out ? TENON_OK : fail_no_memory("attributes");
}

void tenon_attrs_free(tenon_attrs *attrs) {
    if (!attrs) {
        return;
    }
    for (int32_t i = 0; i < attrs->count; i++) {
        free((char *)attrs->items[i].name);
    }
    free(attrs->items);
    free(attrs);
}

/* One block holds the name and, after it, the list or the string. */
static tenon_status set(tenon_attrs *attrs, struct attr attr, const void *payload, size_t bytes) {
    if (!attrs || !attr.name || (bytes && !payload)) {
        return fail_null("tenon_attrs_set", "an argument");
    }
    size_t name_bytes = strlen(attr.name) + 1;
    size_t offset = (name_bytes + sizeof(int64_t) - 1) / sizeof(int64_t) * sizeof(int64_t);
    char *block = malloc(offset + bytes);
    struct attr *place = find(attrs, attr.name);
    if (block && !place) {
        struct attr *items = realloc(attrs->items, (size_t)(attrs->count + 1) * sizeof *items);
        if (items) {
            attrs->items = items;
            place = &items[attrs->count++];
            place->name = NULL;
        }
    }
    if (!block || !place) {
        free(block);
        return fail_no_memory("attributes");
    }
    attr.name = memcpy(block, attr.name, name_bytes);
    if (bytes) {
        memcpy(block + offset, payload, bytes);
    }
    if (attr.kind == TENON_ATTR_INTS) {
        attr.list.values = (const int64_t *)(block + offset);
    } else if (attr.kind == TENON_ATTR_TEXT) {
        attr.text = block + offset;
    }
    free((char *)place->name);
    *place = attr;
    return TENON_OK;
}

tenon_status tenon_attrs_set_int(tenon_attrs *attrs, const char *name, int64_t value) {
    return set(attrs, (struct attr){name, TENON_ATTR_INT, {.integer = value}}, NULL, 0);
}

tenon_status tenon_attrs_set_float(tenon_attrs *attrs, const char *name, double value) {
    return set(attrs, (struct attr){name, TENON_ATTR_FLOAT, {.real = value}}, NULL, 0);
}

tenon_status tenon_attrs_set_ints(tenon_attrs *attrs, const char *name, int32_t count,
                                  const int64_t *values) {
    if (count < 0) {
        return FAIL(TENON_INVALID, "tenon_attrs_set_ints: the count is %d", count);
    }
    return set(attrs, (struct attr){name, TENON_ATTR_INTS, {.list = {count, NULL}}}, values,
               (size_t)count * sizeof *values);
}

tenon_status tenon_attrs_set_dtype(tenon_attrs *attrs, const char *name, DLDataType value) {
    return set(attrs, (struct attr){name, TENON_ATTR_DTYPE, {.dtype = value}}, NULL, 0);
}

tenon_status tenon_attrs_set_device(tenon_attrs *attrs, const char *name, DLDevice value) {
    return set(attrs, (struct attr){name, TENON_ATTR_DEVICE, {.device = value}}, NULL, 0);
}

tenon_status tenon_attrs_set_text(tenon_attrs *attrs, const char *name, const char *value) {
    return set(attrs, (struct attr){name, TENON_ATTR_TEXT, {0}}, value,
               value ? strlen(value) + 1 : 1);
}
