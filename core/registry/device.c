#include "registry/device.h"

#include "base/file_descriptors.h"
#include "base/float_mode.h"
#include "base/libraries.h"
#include "base/lock.h"
#include "registry/callbacks.h"
#include "registry/discovery.h"
#include "value/option_value.h"

#include <stdio.h>

static const char dlpack_names[][13] = {
    [kDLCPU] = "cpu",
    [kDLCUDA] = "cuda",
    [kDLCUDAHost] = "cuda_host",
    [kDLOpenCL] = "opencl",
    [kDLVulkan] = "vulkan",
    [kDLMetal] = "metal",
    [kDLVPI] = "vpi",
    [kDLROCM] = "rocm",
    [kDLROCMHost] = "rocm_host",
    [kDLExtDev] = "ext_dev",
    [kDLCUDAManaged] = "cuda_managed",
    [kDLOneAPI] = "oneapi",
    [kDLWebGPU] = "webgpu",
    [kDLHexagon] = "hexagon",
    [kDLMAIA] = "maia",
    [kDLTrn] = "trn",
};

struct driver *driver_for(DLDeviceType type) {
    struct entry *entry = registry_first(DRIVERS);
    while (entry && entry->device_type != type) {
        entry = entry->next;
    }
    return (struct driver *)entry;
}

const char *tenon_device_name(DLDevice device, char buffer[TENON_NAME_SIZE]) {
    if (!buffer) {
        return "";
    }
    const struct driver *driver = driver_for(device.device_type);
    uint32_t type = (uint32_t)device.device_type;
    const char *name = type < COUNT_OF(dlpack_names) ? dlpack_names[type] : "";
    name = driver ? driver->entry.name : name;
    int length = *name ? snprintf(buffer, TENON_NAME_SIZE, "%.32s", name)
                       : snprintf(buffer, TENON_NAME_SIZE, "device%d", (int)type);
    if (device.device_id >= 0 && !same_device(device, HOST)) {
        snprintf(buffer + length, (size_t)(TENON_NAME_SIZE - length), ":%d", device.device_id);
    }
    return buffer;
}

struct name_text device_text(DLDevice device) {
    struct name_text name;
    tenon_device_name(device, name.text);
    return name;
}

struct name_text device_type_text(DLDeviceType type) {
    return device_text((DLDevice){type, -1});
}

static tenon_status parse_device_type(struct word name, DLDeviceType *out) {
    for (int32_t type = 1; name.length && type < COUNT_OF(dlpack_names); type++) {
        if (word_is(name, dlpack_names[type])) {
            *out = (DLDeviceType)type;
            return TENON_OK;
        }
    }
    TRY(discover());
    const struct entry *found = registry_find(DRIVERS, name);
    if (found) {
        *out = found->device_type;
        return TENON_OK;
    }
    struct suggestion suggestion = suggestion_for(name);
    suggestion_consider(&suggestion, "cpu");
    for (const struct entry *entry = registry_first(DRIVERS); entry; entry = entry->next) {
        suggestion_consider(&suggestion, entry->name);
    }
    struct text text;
    text_start(&text);
    suggestion_add(&suggestion, &text);
    text_add(&text, "; loaded: cpu");
    for (const struct entry *entry = registry_first(DRIVERS); entry; entry = entry->next) {
        text_add(&text, ", %s", entry->name);
    }
    if (registry_first(SKIPPED)) {
        describe_search(&text);
    }
    return FAIL(TENON_NOT_FOUND, "no device \"%.*s\"%s", WORD_ARGUMENTS(name), text.data);
}

tenon_status tenon_parse_device(const char *text, DLDevice *out) {
    if (!text || !out) {
        return fail_null("tenon_parse_device", "an argument");
    }
    static const tenon_option_def whole_number = {.kind = TENON_OPTION_INT};
    const char *colon = strchrnul(text, ':');
    int64_t id = 0;
    if (*colon && (!parse_option_value(&whole_number, word_trim(word_of(colon + 1)), &id) ||
                   id < 0 || id > INT32_MAX)) {
        return FAIL(TENON_INVALID, "bad device \"%.200s\": expected NAME or NAME:NUMBER", text);
    }
    DLDeviceType type;
    TRY(parse_device_type(word_trim((struct word){text, (size_t)(colon - text)}), &type));
    *out = (DLDevice){type, (int32_t)id};
    return TENON_OK;
}

tenon_status device_entry_new(enum entry_kind kind, size_t size, const char *name,
                              DLDeviceType type, struct entry **out) {
    TRY(check_device_type(type));
    if (name) {
        TRY(check_name(entry_kind_name(kind), name, "."));
        /* A name that a plugin has is refused now, rather than the plugin later. */
        TRY(plugin_in_init() ? TENON_OK : discover());
    }
    char *room;
    *out = entry_new(kind, size, name, 0, &room);
    if (!*out) {
        return TENON_NO_MEMORY;
    }
    (*out)->device_type = type;
    return TENON_OK;
}

tenon_status driver_register(const tenon_device_def *def) {
    tenon_device_def own;
    TRY(copy_table("tenon_device_def", &own, sizeof own, def,
                   offsetof(tenon_device_def, stream_create)));
    if (!own.name || !own.count || !own.copy || !own.synchronize) {
        return FAIL(TENON_INVALID, "a device needs a name, count, copy and synchronize");
    }
    int32_t given = !!own.stream_create + !!own.stream_destroy + !!own.stream_query +
                    !!own.stream_synchronize + !!own.stream_wait + !!own.event_record +
                    !!own.event_query + !!own.event_wait + !!own.event_free;
    if (given != 0 && given != 9) {
        return FAIL(
            TENON_INVALID,
            "the device \"%.100s\" has %d of the 9 stream and event callbacks: give all or none",
            own.name, given);
    }
    if (!own.event_record_timed != !own.event_elapsed || (own.event_elapsed && !given)) {
        return FAIL(TENON_INVALID,
                    "to time events, the device \"%.100s\" needs streams, event_record_timed and "
                    "event_elapsed",
                    own.name);
    }
    DLDevice first = {own.device_type, 0};
    if (own.device_type == kDLCPU || !same_device(home_device(first), first)) {
        return FAIL(TENON_INVALID, "the device \"%.100s\" cannot be of the type %s", own.name,
                    device_type_text(own.device_type).text);
    }
    struct entry *entry;
    TRY(device_entry_new(DRIVERS, sizeof(struct driver), own.name, own.device_type, &entry));
    ((struct driver *)entry)->def = own;
    return registry_add(entry);
}

tenon_status driver_result(const struct driver *driver, uint32_t mark, tenon_status status) {
    if (status != TENON_OK && error_mark() == mark) {
        record_error("the driver of the device %s failed, and gave no reason", driver->entry.name);
    }
    return status;
}

tenon_status driver_count(struct driver *driver, int32_t *out) {
    *out = driver->count;
    if (*out == 0) {
        uint32_t mark = error_mark();
        int32_t count = 0;
        unsigned covered = descriptors_cover(); /* this is where a driver starts */
        GUARD_FLOAT_STATE();
        linker_enter();
        tenon_status status = DRIVE(driver, mark, count, &count);
        linker_leave();
        descriptors_uncover(covered);
        TRY(status);
        *out = count > 0 ? count : 0;
        if (*out) {
            callbacks_guard_statics(&driver->entry);
        }
        driver->count = *out;
    }
    return TENON_OK;
}

tenon_status device_open_other(DLDevice device, struct driver **out) {
    TRY(check_device_type(device.device_type));
    TRY(discover());
    struct driver *driver = driver_for(device.device_type);
    int32_t count = device.device_type == kDLCPU ? 1 : INT32_MAX;
    TRY(driver ? driver_count(driver, &count) : TENON_OK);
    if (device.device_id < 0) {
        return FAIL(TENON_INVALID, "the id %d of a %s device is negative", device.device_id,
                    device_type_text(device.device_type).text);
    }
    if (device.device_id >= count) {
        return FAIL(count ? TENON_INVALID : TENON_DEVICE,
                    "there is no device %s: this machine has %d of that type",
                    device_text(device).text, count);
    }
    *out = driver;
    return TENON_OK;
}

tenon_status device_locate_managed(const void *address, DLDevice *device) {
    struct saved_error saved;
    error_save(&saved);
    struct driver *driver;
    bool is_open =
        device_open((DLDevice){home_device(*device).device_type, 0}, &driver) == TENON_OK;
    error_restore(&saved);
    uint32_t mark = error_mark();
    return is_open && driver && driver->def.locate
               ? DRIVE(driver, mark, locate, address, &device->device_id)
               : TENON_OK;
}

COLD static tenon_status fail_no_plugin(DLDevice device) {
    struct text text;
    text_start(&text);
    describe_search(&text);
    return FAIL(TENON_NOT_FOUND, "no loaded plugin drives the device %s%s",
                device_text(device).text, text.data);
}

tenon_status device_need_driver(DLDevice device, struct driver **out) {
    TRY(device_open(device, out));
    return *out || device.device_type == kDLCPU ? TENON_OK : fail_no_plugin(device);
}

tenon_status device_check_exists(DLDevice device) {
    struct driver *driver;
    TRY(device_open(device, &driver));
    bool exists = driver || device.device_type == kDLCPU;
    if (!exists) {
        core_lock();
        for (struct entry *entry = registry_first(ALLOCATORS); entry; entry = entry->next) {
            exists |= entry->device_type == device.device_type && !entry->is_withdrawn;
        }
        core_unlock();
    }
    return exists ? TENON_OK : fail_no_plugin(device);
}

tenon_status tenon_device_count(DLDeviceType type, int32_t *out) {
    if (!out) {
        return fail_null("tenon_device_count", "out");
    }
    *out = 0;
    TRY(check_device_type(type));
    TRY(discover());
    struct driver *driver = driver_for(type);
    *out = type == kDLCPU;
    return driver ? driver_count(driver, out) : TENON_OK;
}
