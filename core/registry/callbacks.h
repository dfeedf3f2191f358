/* The code that a registered thing brings along. */
#ifndef CORE_CALLBACKS_H
#define CORE_CALLBACKS_H

#include "registry/registry.h"

/* Keeps loaded the libraries that an entry's callbacks are in. */
void callbacks_keep_loaded(const struct entry *entry);

/* Replaces the callbacks that free memory by ones that do nothing. */
void callbacks_stop_freeing(struct entry *entry);

#endif
