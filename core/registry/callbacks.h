/* The code that a registered thing brings along. */
#ifndef CORE_CALLBACKS_H
#define CORE_CALLBACKS_H

#include "registry/registry.h"

/* Keeps loaded the libraries that an entry's callbacks are in. */
void callbacks_keep_loaded(const struct entry *entry);

/* exit() may destroy a plugin's statics before a global of the host's that still has tensors. Just
 * ahead of that the plugin is marked as ended, and is not asked to free anything any more. This
 * covers the statics that exist by now, so it follows each callback that is likely to make some. */
void callbacks_guard_statics(const struct entry *entry);

static inline bool owner_has_ended(const struct entry *entry) {
    return entry->owner && entry->owner->has_ended;
}

#endif
