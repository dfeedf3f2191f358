/* What the rules of several ops check, or give their kernels, alike. */
#include "support.h"

tenon_status check_choice(const tenon_attrs *attrs, const char *name, const char *choices) {
    const char *text = text_attr(attrs, name, NULL);
    if (!text) {
        return TENON_OK;
    }
    for (const char *choice = choices; *choice; choice += strspn(choice, ", ")) {
        size_t length = strcspn(choice, ",");
        if (strncmp(choice, text, length) == 0 && !text[length]) {
            return TENON_OK;
        }
        choice += length;
    }
    return REFUSE("the %s is \"%.100s\", and must be one of: %s", name, text, choices);
}

tenon_status check_activation(const tenon_attrs *attrs) {
    return check_choice(attrs, "activation",
                        "none, relu, relu6, gelu, gelu_tanh, silu, sigmoid, tanh");
}

tenon_attr activation_attr(const tenon_attrs *attrs) {
    return (tenon_attr)TEXT_ATTR("activation", text_attr(attrs, "activation", "none"));
}

static const char precision_names[][9] = {[TENON_PRECISION_EXACT] = "exact",
                                          [TENON_PRECISION_BFLOAT16] = "bfloat16",
                                          [TENON_PRECISION_INT8] = "int8"};

/* 0 if the call has none. The usual spellings need no parser, which would show in a small call. */
static tenon_status find_precision(const tenon_attrs *attrs, tenon_precision *out) {
    const char *text = text_attr(attrs, "precision", NULL);
    for (*out = text ? TENON_PRECISION_INT8 : 0; *out; --*out) {
        if (strcmp(text, precision_names[*out]) == 0) {
            return TENON_OK;
        }
    }
    return text ? op_host->parse_precision(text, out) : TENON_OK;
}

tenon_status check_precision(const tenon_attrs *attrs) {
    tenon_precision unused;
    return find_precision(attrs, &unused);
}

tenon_attr precision_attr(const tenon_attrs *attrs) {
    tenon_precision precision;
    find_precision(attrs, &precision);
    precision = precision ? precision : op_host->get_precision();
    return (tenon_attr)TEXT_ATTR("precision", precision_names[precision]);
}

tenon_status check_float(const char *name, const DLTensor *input) {
    return !input || is_float(input->dtype)
               ? TENON_OK
               : REFUSE("%s has the dtype %s, and must be float16, bfloat16, float32 or float64",
                        name, DTYPE_OF(input));
}

tenon_status check_has_axis(const char *name, const DLTensor *input) {
    return !input || input->ndim ? TENON_OK : REFUSE("%s has rank 0, and so no last axis", name);
}

tenon_status check_vector(const char *name, const DLTensor *input, int64_t length,
                          const char *other_name, const DLTensor *other) {
    return !input || (input->ndim == 1 && input->shape[0] == length)
               ? TENON_OK
               : REFUSE("%s has the shape %s, and %s of %s needs %s", name, SHAPE_OF(input),
                        other_name, SHAPE_OF(other), shape_of(1, &length).text);
}

tenon_status check_broadcast(const char *name, const DLTensor *input, int32_t ndim,
                             const int64_t *shape) {
    if (!input) {
        return TENON_OK;
    }
    bool fits = input->ndim <= ndim;
    for (int32_t back = 1; fits && back <= input->ndim; back++) {
        int64_t size = input->shape[input->ndim - back];
        fits = size == 1 || size == shape[ndim - back];
    }
    return fits ? TENON_OK
                : REFUSE("%s has the shape %s, which does not broadcast to %s", name,
                         SHAPE_OF(input), shape_of(ndim, shape).text);
}

void spread(tenon_layout *layout, const DLTensor *input, int32_t ndim, const int64_t *shape) {
    tenon_layout_start(layout, input);
    for (int32_t axis = 0, own = input->ndim - ndim; axis < ndim; axis++, own++) {
        bool steps_along = own >= 0 && input->shape[own] == shape[axis];
        tenon_layout_add(layout, shape[axis], steps_along ? input->strides[own] : 0);
    }
}
