/* A hash table of the entries that have a name. All of it is under the core's lock. */
#ifndef CORE_NAMES_H
#define CORE_NAMES_H

#include "registry/registry.h"

/* A file's path has to match exactly, and any other name in any letter case. */
bool entry_is_named(const struct entry *entry, enum entry_kind kind, struct word name);

struct entry *names_find(enum entry_kind kind, struct word name);
void names_add(struct entry *entry);
void names_remove(const struct entry *entry);

#endif
