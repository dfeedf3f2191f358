/* The heap blocks of tensors. Each thread keeps a few that it has released, since malloc() and
 * free() would be a third of the cost of a small tensor. */
#ifndef CORE_SPARES_H
#define CORE_SPARES_H

#include "base/base.h"

/* Tensors up to this rank all have blocks of one size, and only those are kept. */
enum { SPARE_RANK = 6, MOST_SPARES = 16 };

struct spares {
    uint32_t count;
    uint32_t limit;
    void *blocks[MOST_SPARES];
};

void spares_start(struct spares *spares);
void spares_drop(struct spares *spares);

#endif
