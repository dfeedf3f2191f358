#include "common/shapes.h"

#include "common/attributes.h"
#include "common/report.h"

#include <stdlib.h>
#include <string.h>
#include <tenon/runtime.h>

enum { ELEMENT_LIMIT = 1 << 30 };

static int take_sizes(cli_shape *shape, const int64_t *sizes, int32_t rank) {
    if (rank > SHAPE_RANK_LIMIT) {
        return cli_wrong_use("--shape: \"%s\" has over %d axes", shape->text, SHAPE_RANK_LIMIT);
    }
    int64_t room = ELEMENT_LIMIT;
    for (shape->count = 1; shape->rank < rank; shape->rank++) {
        int64_t size = sizes[shape->rank];
        if (size < 0 || size > room) {
            return cli_wrong_use("--shape: \"%s\" has a negative size, or over %d elements",
                                 shape->text, ELEMENT_LIMIT);
        }
        room /= size > 0 ? size : 1;
        shape->count *= size;
        shape->sizes[shape->rank] = size;
    }
    return CLI_OK;
}

int shapes_add(cli_shapes *shapes, const char *text) {
    if (shapes->count == SHAPE_LIMIT) {
        return cli_wrong_use("--shape is given over %d times", SHAPE_LIMIT);
    }
    cli_shape *shape = &shapes->items[shapes->count++];
    *shape = (cli_shape){.text = text, .is_absent = strcasecmp(text, "none") == 0};
    if (shape->is_absent) {
        return CLI_OK;
    }
    const char *colon = strchr(text, ':');
    if (colon != NULL) {
        char name[TENON_NAME_SIZE];
        snprintf(name, sizeof name, "%.*s", (int)(colon - text), text);
        if (tenon_parse_dtype(name, &shape->dtype) != TENON_OK) {
            return cli_wrong_use("--shape: %s", tenon_last_error());
        }
    }
    int64_t *sizes = NULL;
    int32_t rank = 0;
    int status = attribute_parse_list("shape", colon != NULL ? colon + 1 : text, &sizes, &rank);
    status = status == CLI_OK ? take_sizes(shape, sizes, rank) : status;
    free(sizes);
    return status;
}
