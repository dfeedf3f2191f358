/* A process may have several copies of the core, but a plugin file is loaded once, and keeps one
 * host table. So a plugin belongs to the copy that came to it first. */
#ifndef CORE_COPIES_H
#define CORE_COPIES_H

#include "base/base.h"

/* Takes a plugin for this copy, for good. It fails if another has. Not under the core's lock. */
tenon_status copies_take_plugin(uintptr_t identity);

#endif
