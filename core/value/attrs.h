/* Reading and checking attributes. The core builds its own sets on the stack. */
#ifndef CORE_ATTRS_H
#define CORE_ATTRS_H

#include "base/base.h"

/* A set may lie over others, so that defaults and changes are added with no copy. */
struct tenon_attrs {
    int32_t count;
    const tenon_attr *items;
    const tenon_attrs *under[2]; /* searched in this order, after `items` */
};

/* Lays a caller's array over `under`, which may be NULL. Refuses an item that is not well formed.
 */
tenon_status attrs_over(const char *who, const tenon_attr *items, int32_t count,
                        const tenon_attrs *under, tenon_attrs *out);

/* NULL if the attribute is not set. `attrs` may be NULL. */
const tenon_attr *attrs_find(const tenon_attrs *attrs, const char *name);

/* Refuses a name that the op does not take, and a value of the wrong kind. */
tenon_status attrs_check(const tenon_attrs *attrs, const tenon_op_info *op);
/* Refuses a call that lacks a required attribute. With `into`, implied ones may be missing. */
tenon_status attrs_check_required(const tenon_attrs *attrs, const tenon_op_info *op, bool into);

/* Both checks at once, for a set that lies over no other, with no message. */
bool attrs_suit(const tenon_attrs *attrs, const tenon_op_info *op);

/* The readers of the host table. */
int32_t attr_int(const tenon_attrs *attrs, const char *name, int64_t *out);
int32_t attr_float(const tenon_attrs *attrs, const char *name, double *out);
int32_t attr_ints(const tenon_attrs *attrs, const char *name, int32_t *count,
                  const int64_t **values);
int32_t attr_dtype(const tenon_attrs *attrs, const char *name, DLDataType *out);
int32_t attr_device(const tenon_attrs *attrs, const char *name, DLDevice *out);
int32_t attr_text(const tenon_attrs *attrs, const char *name, const char **out);

#endif
