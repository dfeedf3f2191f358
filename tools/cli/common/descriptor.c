#include "common/descriptor.h"

#include <stdio.h>
#include <string.h>

const tenon_op_info *cli_describe(const char *name) {
    const tenon_op *op = NULL;
    return tenon_find_op(name, &op) == TENON_OK ? tenon_op_describe(op) : NULL;
}

bool cli_next_input(cli_input *input) {
    input->rest += strspn(input->rest, ", ");
    size_t length = strcspn(input->rest, ", ");
    snprintf(input->name, sizeof input->name, "%.*s", (int)length, input->rest);
    input->rest += length;
    return length > 0;
}

static tenon_role whole_role(const tenon_op_info *info, int32_t index) {
    if (info->roles == NULL) {
        return info->kind == TENON_OP_ELEMENTWISE ? TENON_ROLE_SHARED : TENON_ROLE_OWN;
    }
    return info->roles[index < info->role_count ? index : info->role_count - 1];
}

tenon_role cli_role(const tenon_op_info *info, int32_t index) {
    return whole_role(info, index) & ~TENON_ROLE_OPTIONAL;
}

bool cli_is_optional(const tenon_op_info *info, int32_t index) {
    return index >= info->min_inputs || whole_role(info, index) & TENON_ROLE_OPTIONAL;
}

bool cli_takes_dtype(const tenon_op_info *info, DLDataType dtype) {
    static const tenon_dtype_set groups[] = {
        [kDLBool] = TENON_BOOLS,   [kDLInt] = TENON_SIGNED,    [kDLUInt] = TENON_UNSIGNED,
        [kDLFloat] = TENON_FLOATS, [kDLBfloat] = TENON_FLOATS, [kDLComplex] = TENON_COMPLEX};
    return info->dtypes == 0 || dtype.code > kDLBool || info->dtypes & groups[dtype.code];
}

bool cli_is_told_its_device(const tenon_op_info *info) {
    return info->flags & TENON_OP_PLACED && !(info->flags & TENON_OP_IDENTITY) &&
           (info->kind == TENON_OP_ELEMENTWISE || info->max_inputs == 0);
}

const tenon_attr *cli_default(const tenon_op_info *info, const char *attribute) {
    for (int32_t i = 0; i < info->default_count; i++) {
        if (strcmp(info->defaults[i].name, attribute) == 0) {
            return &info->defaults[i];
        }
    }
    return NULL;
}
