/* The values of --shape: one for each input of an op, in their order. */
#ifndef TENON_CLI_SHAPES_H
#define TENON_CLI_SHAPES_H

#include <stdbool.h>
#include <tenon/call.h>

enum { SHAPE_LIMIT = 32, SHAPE_RANK_LIMIT = 8 };

typedef struct {
    const char *text; /* as typed */
    bool is_absent;   /* "none" */
    DLDataType dtype; /* of "int8:3,4"; else all zeros */
    int32_t rank;
    int64_t sizes[SHAPE_RANK_LIMIT];
    int64_t count;
} cli_shape;

typedef struct {
    cli_shape items[SHAPE_LIMIT];
    int32_t count;
} cli_shapes;

/* Reports wrong use, and returns an exit status. */
int shapes_add(cli_shapes *shapes, const char *text);

/* The last one also serves the further inputs that the op needs. */
static inline const cli_shape *shape_of_input(const cli_shapes *shapes, int32_t input) {
    return &shapes->items[input < shapes->count ? input : shapes->count - 1];
}

#endif
