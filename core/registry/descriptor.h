/* Ops that plugins define. */
#ifndef CORE_PLUGIN_OP_H
#define CORE_PLUGIN_OP_H

#include "registry/op.h"
#include "registry/registry.h"

struct plugin_op {
    struct entry entry;
    tenon_op op;
    tenon_op_def def;
    tenon_attr_def attrs[];
};

tenon_status plugin_op_register(const tenon_op_def *def, const tenon_op **out);

#endif
