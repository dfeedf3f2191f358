/* Checks the descriptor of a plugin's or a host's op, and keeps a copy of it. */
#ifndef CORE_DESCRIPTOR_H
#define CORE_DESCRIPTOR_H

#include "base/base.h"

/* The host table's `register_op`. */
tenon_status descriptor_register(const tenon_op_def *def, const tenon_op **out);

#endif
