#include "expression/number_input.h"

#include "tensor/tensor.h"

/* Its address is what tells a number from other tensors of an opaque dtype. */
static void free_input(void *value) {
    free(value);
}

static tenon_status read_input(const tenon_number *number, struct value *value) {
    if (number->kind == TENON_NUMBER_NONE) {
        return FAIL(TENON_INVALID, "tenon_number_input: the number has no kind");
    }
    TRY(value_from_public(number, value));
    if (is_whole(value) && integer_bits(&value->integer) > MAX_INTEGER_BITS) {
        return FAIL(TENON_INVALID,
                    "the number is out of range for expressions: the limit is %d bits",
                    MAX_INTEGER_BITS);
    }
    if (is_whole(value)) { /* "-0" is 0, as in an expression's text */
        value->number.real.is_negative = value->integer.is_negative;
    }
    return TENON_OK;
}

tenon_status tenon_number_input(const tenon_number *number, tenon_tensor **out) {
    if (out) {
        *out = NULL;
    }
    if (!number || !out) {
        return fail_null("tenon_number_input", "an argument");
    }
    struct value *value = malloc(sizeof *value);
    tenon_status status = value ? read_input(number, value) : fail_no_memory("a number");
    if (status != TENON_OK) {
        free(value);
        return status;
    }
    DLTensor view = {.data = value, .device = HOST, .dtype = {kDLOpaqueHandle, 64, 1}};
    return tensor_wrap("tenon_number_input", &view, DLPACK_FLAG_BITMASK_READ_ONLY,
                       (tenon_hold){.release = free_input, .ctx = value}, out);
}

const struct value *value_of_input(const tenon_tensor *tensor) {
    const struct storage *storage = tensor->storage;
    return storage && storage->hold.release == free_input ? storage->hold.ctx : NULL;
}
