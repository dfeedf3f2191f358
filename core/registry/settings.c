#include "registry/settings.h"

#include "base/error.h"
#include "base/lock.h"

atomic_bool ignores_environment;
static _Atomic(const struct setting *) latest;

const char *environment_value(const char *variable) {
    return ignores_environment ? NULL : secure_getenv(variable);
}

const struct setting *latest_setting(void) {
    return latest;
}

static struct setting *find(const char *variable) {
    size_t length = strlen(variable);
    const struct setting *setting = latest;
    while (setting && (setting->is_void || strncmp(setting->text, variable, length) != 0 ||
                       setting->text[length] != '=')) {
        setting = setting->earlier;
    }
    return (struct setting *)setting;
}

const char *setting_value(const char *variable) {
    const struct setting *setting = find(variable);
    return setting ? setting->text + strlen(variable) + 1 : NULL;
}

tenon_status setting_store(const char *variable, const char *value) {
    const char *known = setting_value(variable);
    if (known && value && strcmp(known, value) == 0) {
        return TENON_OK;
    }
    struct setting *fresh = NULL;
    if (value) {
        fresh = calloc(1, sizeof *fresh + strlen(variable) + strlen(value) + sizeof "=");
        if (!fresh) {
            return fail_no_memory("an option");
        }
        stpcpy(stpcpy(stpcpy(fresh->text, variable), "="), value);
    }
    core_lock();
    struct setting *old = find(variable);
    if (fresh) {
        fresh->earlier = latest;
        latest = fresh;
    }
    if (old) {
        old->is_void = true;
    }
    core_unlock();
    return TENON_OK;
}
