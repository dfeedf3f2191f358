/* Device types: their names, and the drivers that plugins register for them. */
#ifndef CORE_DEVICE_H
#define CORE_DEVICE_H

#include "registry/registry.h"
#include "value/dtype.h"

enum { TRACKED_DEVICES = 64 };

/* Counts tenon_synchronize() calls. Work that was queued when `begun` was n is over once `ended`
 * is above n. */
struct epochs {
    _Atomic uint64_t begun;
    _Atomic uint64_t ended;
};

struct driver {
    struct entry entry;
    tenon_device_def def;
    _Atomic int32_t count; /* 0 until the driver has started and found a device */
    struct epochs epochs[TRACKED_DEVICES];
};

/* Pinned memory is the host's and managed memory the GPU's, whatever DLPack calls them. */
static inline DLDevice home_device(DLDevice device) {
    if (LIKELY(device.device_type == kDLCPU) || device.device_type == kDLCUDAHost ||
        device.device_type == kDLROCMHost) {
        return HOST;
    }
    return device.device_type == kDLCUDAManaged ? (DLDevice){kDLCUDA, device.device_id} : device;
}

/* Whether `data` can be added to. Elsewhere it may be a handle, and offsets stay apart from it. */
static inline bool has_addresses(DLDevice home) {
    return home.device_type == kDLCPU || home.device_type == kDLCUDA ||
           home.device_type == kDLROCM || home.device_type == kDLOneAPI;
}

static inline bool has_streams(const struct driver *driver) {
    return driver && driver->def.event_record;
}

static inline tenon_status check_device_type(DLDeviceType type) {
    return LIKELY(has_slots(type)) ? TENON_OK
                                   : FAIL(TENON_INVALID, "%d is not a device type from 1 to %d",
                                          (int)type, DEVICE_TYPES - 1);
}

struct name_text device_text(DLDevice device);
struct name_text device_type_text(DLDeviceType type);

/* Checks the name and the device type of a new allocator, backend or driver, and makes its entry.
 */
tenon_status device_entry_new(enum entry_kind kind, size_t size, const char *name,
                              DLDeviceType type, struct entry **out);
tenon_status driver_register(const tenon_device_def *def);
struct driver *driver_for(DLDeviceType type);
tenon_status driver_count(struct driver *driver, int32_t *out);

tenon_status device_open_other(DLDevice device, struct driver **out);

/* Starts the device's driver and checks the id. The driver is NULL for the host, and for a type
 * that has only an allocator and a backend, whose ops then run but whose data cannot move. */
static inline tenon_status device_open(DLDevice device, struct driver **out) {
    *out = NULL;
    return LIKELY(same_device(device, HOST)) ? TENON_OK : device_open_other(device, out);
}

/* As device_open(), and fails for a type that nothing loaded serves. */
tenon_status device_check_exists(DLDevice device);
/* As device_open(), and fails for a device other than the host that has no driver. */
tenon_status device_need_driver(DLDevice device, struct driver **out);

/* Corrects the id of managed memory, which producers give as 0 or as the GPU's. Where no driver can
 * start, no op can run either, and the id stays. */
tenon_status device_locate_managed(const void *address, DLDevice *device);

/* Makes sure that a driver's failed callback, called after `mark`, leaves a message. */
tenon_status driver_result(const struct driver *driver, uint32_t mark, tenon_status status);

/* Calls a driver's callback that takes the device's id. */
#define DRIVE(driver, mark, callback, ...)                                                         \
    driver_result(driver, mark, (driver)->def.callback((driver)->def.ctx, __VA_ARGS__))

#endif
