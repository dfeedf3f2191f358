/* Loads one plugin file, with no lock held across dlopen or the plugin's `init`. */
#ifndef CORE_LOADER_H
#define CORE_LOADER_H

#include "registry/registry.h"

enum load_outcome {
    LOADED,   /* now, or earlier */
    UNDERWAY, /* this thread is in the middle of loading it, or another is and does not finish */
    REFUSED,  /* the file's fault */
    STARVED,  /* the process's: out of memory or file descriptors, so worth another try */
};

/* The table that each `init` gets. It is made of the layers above, which hand it down. */
void loader_offer(const tenon_host *host);

/* `path` is absolute. Any outcome but LOADED comes with a failure, whose message does not
 * repeat the path. */
tenon_status load_plugin_file(const char *path, enum load_outcome *outcome);

/* `name` is a plugin's or a file's; tenon-mine.so also answers to "mine". */
bool names_plugin(struct word item, const char *name);

/* Under the core's lock. */
void loader_after_fork(void);

#endif
