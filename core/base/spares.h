/* The heap blocks of tensors. Each thread keeps a few that it has released, since malloc() and
 * free() would be a third of the cost of a small tensor. */
#ifndef CORE_SPARES_H
#define CORE_SPARES_H

#include "base/base.h"

/* The blocks of one kind have one size. Each rank up to SPARE_RANK is a kind, and so are
 * storage, and storage in one block with a tensor of any of those ranks. */
enum { SPARE_RANK = 6, SPARE_STORAGE, SPARE_HELD, SPARE_KINDS, MOST_SPARES = 16 };

struct spares {
    uint32_t limit; /* for each kind */
    uint32_t counts[SPARE_KINDS];
    void *blocks[SPARE_KINDS][MOST_SPARES];
};

void spares_start(struct spares *spares);
void spares_drop(struct spares *spares);

#endif
