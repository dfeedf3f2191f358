/* The sets of attributes that hosts make, which own their names, strings and lists. */
#ifndef CORE_ATTR_SETS_H
#define CORE_ATTR_SETS_H

#include "value/attrs.h"

/* Copies every attribute of `from`, which may be NULL, to a host's set. */
tenon_status attrs_copy(tenon_attrs *to, const tenon_attrs *from);

#endif
