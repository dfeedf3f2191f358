/* What allocators keep for reuse. */
#ifndef CORE_TRIM_H
#define CORE_TRIM_H

#include "base/base.h"

/* Both are about all the allocators of a device type. */
uint64_t cached_bytes_of(DLDeviceType type);
void trim_allocators_of(DLDeviceType type);

#endif
