/* The device type "cuda": copies, streams and events. */
#ifndef CUDA_DEVICE_H
#define CUDA_DEVICE_H

#include <tenon/plugin.h>

tenon_status register_device(void);

#endif
