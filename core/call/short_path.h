/* The short path of an elementwise op. Operands that are plain (see struct tenon_tensor) and fit
 * together need no broadcasting, no copy and no stream, so their own descriptions go straight to
 * the kernel. A scalar among them gets a description with strides of 0. Everything else, errors
 * included, takes the general path. tenon_call() and tenon_call_into() make the same choice, so
 * they are defined here too.
 *
 * `attrs` have been checked, and lie over the op's defaults. */
#ifndef CORE_SHORT_PATH_H
#define CORE_SHORT_PATH_H

#include "call/call.h"

tenon_status unary_new(const tenon_tensor *x, tenon_tensor **out, const tenon_op *op,
                       const tenon_attrs *attrs);
tenon_status unary_into(const tenon_tensor *x, tenon_tensor *dst, const tenon_op *op,
                        const tenon_attrs *attrs);
tenon_status binary_new(const tenon_tensor *a, const tenon_tensor *b, tenon_tensor **out,
                        const tenon_op *op, const tenon_attrs *attrs);
tenon_status binary_into(const tenon_tensor *a, const tenon_tensor *b, tenon_tensor *dst,
                         const tenon_op *op, const tenon_attrs *attrs);
tenon_status ternary_new(const tenon_tensor *a, const tenon_tensor *b, const tenon_tensor *c,
                         tenon_tensor **out, const tenon_op *op, const tenon_attrs *attrs);
tenon_status ternary_into(const tenon_tensor *a, const tenon_tensor *b, const tenon_tensor *c,
                          tenon_tensor *dst, const tenon_op *op, const tenon_attrs *attrs);

/* The same for the product of two plain matrices, whose kernel takes less time than its checks on
 * the general path would. */
tenon_status matrices_into(const tenon_tensor *a, const tenon_tensor *b, tenon_tensor *dst,
                           const tenon_op *op);

#endif
