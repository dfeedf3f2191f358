/* Where the text of an option comes from: the host's word, or else the environment. */
#ifndef CORE_SETTINGS_H
#define CORE_SETTINGS_H

#include "base/base.h"

/* What the host has set for a plugin that was not loaded yet. None is ever freed. */
struct setting {
    const struct setting *earlier;
    atomic_bool is_void; /* it has been replaced or undone */
    char text[];         /* NAME=value */
};

extern HIDDEN atomic_bool ignores_environment;

/* NULL if the variable is unset or ignored. */
const char *environment_value(const char *variable);
/* NULL if the host has set none. */
const char *setting_value(const char *variable);
/* A `value` of NULL undoes the setting. */
tenon_status setting_store(const char *variable, const char *value);
const struct setting *latest_setting(void);

#endif
