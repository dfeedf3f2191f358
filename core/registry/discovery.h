/* Finds the plugins, and explains why something is not among what they registered. */
#ifndef CORE_DISCOVERY_H
#define CORE_DISCOVERY_H

#include "registry/registry.h"

/* Notes the folder beside the library, before the host can change its working directory. A core
 * that is linked into the program has none. */
void discovery_locate_library(void);

/* Loads every plugin on the search path. Each thread that arrives before the first has finished
 * does the same work rather than wait, so nothing is held while a plugin's code runs. */
tenon_status discover(void);
bool discovery_has_begun(void);
/* False while the only searches so far were made from inside a plugin that is loading. */
bool discovery_is_complete(void);

/* Steps through the folders and files that are searched. Start with `*cursor` NULL. */
bool next_search_entry(const char **cursor, struct word *entry);

/* Whether a file that was skipped has not been loaded since. */
bool is_still_skipped(const struct entry *skipped);

/* Finds a registered thing, after loading the plugins if need be. */
tenon_status find_entry(enum entry_kind kind, struct word name, struct entry **out);
/* Adds the folders that were searched and the files that were skipped, with their causes. */
void describe_search(struct text *text);

#endif
