/* Attributes. The core builds its own on the stack; those of hosts own their strings and lists. */
#ifndef CORE_ATTRS_H
#define CORE_ATTRS_H

#include "base/base.h"

struct list {
    int32_t count;
    const int64_t *values; /* NULL: not set */
};

struct attr {
    const char *name;
    tenon_attr_kind kind;
    union {
        int64_t integer;
        double real;
        struct list list;
        DLDataType dtype;
        DLDevice device;
        const char *text;
    };
};

struct tenon_attrs {
    int32_t count;
    struct attr *items;
};

/* Refuses a name that the op does not take, and a value of the wrong kind. With `check_required`,
 * also a missing attribute. */
tenon_status attrs_check(const tenon_attrs *attrs, const tenon_op_info *op, bool check_required);

/* The readers of the host table. */
int32_t attr_int(const tenon_attrs *attrs, const char *name, int64_t *out);
int32_t attr_float(const tenon_attrs *attrs, const char *name, double *out);
int32_t attr_ints(const tenon_attrs *attrs, const char *name, int32_t *count,
                  const int64_t **values);
int32_t attr_dtype(const tenon_attrs *attrs, const char *name, DLDataType *out);
int32_t attr_device(const tenon_attrs *attrs, const char *name, DLDevice *out);
int32_t attr_text(const tenon_attrs *attrs, const char *name, const char **out);

static inline int64_t attr_int_or(const tenon_attrs *attrs, const char *name, int64_t value) {
    attr_int(attrs, name, &value);
    return value;
}

static inline struct list attr_list(const tenon_attrs *attrs, const char *name) {
    struct list list = {0, NULL};
    attr_ints(attrs, name, &list.count, &list.values);
    return list;
}

#endif
