/* Questions that an op's description answers. */
#ifndef TENON_CLI_DESCRIPTOR_H
#define TENON_CLI_DESCRIPTOR_H

#include <stdbool.h>
#include <tenon/call.h>

/* NULL if there is no such op. */
const tenon_op_info *cli_describe(const char *name);

/* A walk along the names of an op's inputs. Start with {.rest = info->inputs}. */
typedef struct {
    const char *rest;
    char name[128];
} cli_input;

bool cli_next_input(cli_input *input);

/* An input's role, without TENON_ROLE_OPTIONAL. */
tenon_role cli_role(const tenon_op_info *info, int32_t index);
bool cli_is_optional(const tenon_op_info *info, int32_t index);

/* Whether its shared inputs may have this dtype. */
bool cli_takes_dtype(const tenon_op_info *info, DLDataType dtype);

/* Whether its attribute "device" alone says where it runs, since its inputs are host scalars. */
bool cli_is_told_its_device(const tenon_op_info *info);

/* NULL if the attribute has no default. */
const tenon_attr *cli_default(const tenon_op_info *info, const char *attribute);

#endif
