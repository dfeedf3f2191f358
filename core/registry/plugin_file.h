/* Checks a file before dlopen sees it, since dlopen dies of SIGBUS on one that is cut short. */
#ifndef CORE_PLUGIN_FILE_H
#define CORE_PLUGIN_FILE_H

#include "base/base.h"

/* Whether the open file of `size` bytes is a whole shared object for this machine. */
tenon_status plugin_file_check(int file, uint64_t size);

#endif
