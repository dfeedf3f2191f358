/* The table that plugins get. */
#include "value/attrs.h"
#include "registry/backend.h"
#include "registry/device.h"
#include "base/log.h"
#include "registry/option.h"
#include "registry/descriptor.h"
#include "base/pool.h"
#include "base/scratch.h"

const tenon_host *tenon_host_services(void) {
    static const tenon_host host = {
        .struct_size = sizeof host,
        .register_allocator = tenon_register_allocator,
        .register_backend = tenon_register_backend,
        .fail = tenon_fail,
        .register_op = plugin_op_register,
        .register_device = driver_register,
        .last_error = tenon_last_error,
        .log = log_message,
        .option = option_declare,
        .reject_option = option_reject,
        .parallel_for = pool_parallel_for,
        .rest_pool = pool_rest,
        .acquire_scratch = scratch_acquire,
        .release_scratch = scratch_release,
        .attr_int = attr_int,
        .attr_float = attr_float,
        .attr_ints = attr_ints,
        .attr_dtype = attr_dtype,
        .attr_device = attr_device,
        .attr_text = attr_text,
        .find_allocator = tenon_find_allocator,
        .allocate = tenon_allocate,
        .deallocate = tenon_deallocate,
        .find_backend = tenon_find_backend,
        .find_kernel = backend_find_kernel,
        .find_op = tenon_find_op,
        .call = tenon_call,
        .call_into = tenon_call_into,
        .wrap = tenon_wrap,
        .dltensor = tenon_dltensor,
        .release = tenon_release,
        .attrs_new = tenon_attrs_new,
        .attrs_free = tenon_attrs_free,
        .attrs_set_int = tenon_attrs_set_int,
        .attrs_set_float = tenon_attrs_set_float,
        .attrs_set_ints = tenon_attrs_set_ints,
        .attrs_set_dtype = tenon_attrs_set_dtype,
        .dtype_name = tenon_dtype_name,
    };
    return &host;
}
