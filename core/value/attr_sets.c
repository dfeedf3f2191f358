#include "value/attr_sets.h"

#include "base/error.h"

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
    free((void *)attrs->items);
    free(attrs);
}

/* One block holds the name and, after it, the list or the string. */
static tenon_status set(tenon_attrs *attrs, tenon_attr attr, const void *payload, size_t bytes) {
    if (!attrs || !attr.name || (bytes && !payload)) {
        return fail_null("tenon_attrs_set", "an argument");
    }
    size_t name_bytes = strlen(attr.name) + 1;
    size_t offset = (name_bytes + sizeof(int64_t) - 1) / sizeof(int64_t) * sizeof(int64_t);
    char *block = malloc(offset + bytes);
    tenon_attr *place = (tenon_attr *)attrs_find(attrs, attr.name);
    if (block && !place) {
        tenon_attr *items =
            realloc((void *)attrs->items, (size_t)(attrs->count + 1) * sizeof *items);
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
        attr.value.list.values = (const int64_t *)(block + offset);
    } else if (attr.kind == TENON_ATTR_TEXT) {
        attr.value.text = block + offset;
    }
    free((char *)place->name);
    *place = attr;
    return TENON_OK;
}

tenon_status tenon_attrs_set_int(tenon_attrs *attrs, const char *name, int64_t value) {
    return set(attrs, (tenon_attr){name, TENON_ATTR_INT, {.integer = value}}, NULL, 0);
}

tenon_status tenon_attrs_set_float(tenon_attrs *attrs, const char *name, double value) {
    return set(attrs, (tenon_attr){name, TENON_ATTR_FLOAT, {.real = value}}, NULL, 0);
}

tenon_status tenon_attrs_set_ints(tenon_attrs *attrs, const char *name, int32_t count,
                                  const int64_t *values) {
    if (count < 0) {
        return FAIL(TENON_INVALID, "tenon_attrs_set_ints: the count is %d", count);
    }
    return set(attrs, (tenon_attr){name, TENON_ATTR_INTS, {.list = {count, NULL}}}, values,
               (size_t)count * sizeof *values);
}

tenon_status tenon_attrs_set_dtype(tenon_attrs *attrs, const char *name, DLDataType value) {
    return set(attrs, (tenon_attr){name, TENON_ATTR_DTYPE, {.dtype = value}}, NULL, 0);
}

tenon_status tenon_attrs_set_device(tenon_attrs *attrs, const char *name, DLDevice value) {
    return set(attrs, (tenon_attr){name, TENON_ATTR_DEVICE, {.device = value}}, NULL, 0);
}

tenon_status tenon_attrs_set_text(tenon_attrs *attrs, const char *name, const char *value) {
    return set(attrs, (tenon_attr){name, TENON_ATTR_TEXT, {0}}, value,
               value ? strlen(value) + 1 : 1);
}

tenon_status attrs_copy(tenon_attrs *to, const tenon_attrs *from) {
    if (!from) {
        return TENON_OK;
    }
    TRY(attrs_copy(to, from->under[1]));
    TRY(attrs_copy(to, from->under[0]));
    for (int32_t i = 0; i < from->count; i++) {
        const tenon_attr *attr = &from->items[i];
        const tenon_value *value = &attr->value;
        TRY(attr->kind == TENON_ATTR_INTS
                ? tenon_attrs_set_ints(to, attr->name, value->list.count, value->list.values)
            : attr->kind == TENON_ATTR_TEXT ? tenon_attrs_set_text(to, attr->name, value->text)
                                            : set(to, *attr, NULL, 0));
    }
    return TENON_OK;
}
