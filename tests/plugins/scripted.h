/* What a test program exports to the copies of the scripted plugin, which pass their own path. */
#ifndef TESTS_SCRIPTED_H
#define TESTS_SCRIPTED_H

#include <tenon/plugin.h>

TENON_API const tenon_plugin_def *scripted_table(const char *path);
TENON_API void scripted_constructor(const char *path);

#endif
