/* Numbers that a caller passes to an expression among its tensors. */
#ifndef CORE_NUMBER_INPUT_H
#define CORE_NUMBER_INPUT_H

#include "value/exact_number.h"

/* The value in a tensor from tenon_number_input(). NULL for any other tensor. */
const struct value *value_of_input(const tenon_tensor *tensor);

#endif
