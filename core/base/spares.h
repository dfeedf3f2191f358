/* The heap blocks of tensors. Each thread keeps a few that it has released, since malloc() and
 * free() would be a third of the cost of a small tensor. */
#ifndef CORE_SPARES_H
#define CORE_SPARES_H

#include "base/base.h"

/* The blocks of one kind have one size. Each rank up to SPARE_RANK is a kind, and so are
 * storage, and storage in one block with a tensor of any of those ranks. */
enum { SPARE_RANK = 6, SPARE_STORAGE, SPARE_HELD, SPARE_KINDS, MOST_SPARES = 16 };

struct spares {
    void *firsts[SPARE_KINDS]; /* each block starts with the address of the next */
    size_t room[SPARE_KINDS];  /* for how many more */
};

void spares_start(struct spares *spares);
void spares_drop(struct spares *spares);

/* From now on it keeps none. */
void spares_stop(struct spares *spares);

#endif
