/* The tables of one release, as its plugins were compiled against them. Written by
 * `tools/dev abi --record`, and never changed once that release is out. */
#include <dlpack/dlpack.h>
#include <stddef.h>
#include <stdint.h>

#define TENON_MAX_RANK 64
typedef int32_t tenon_status;
enum {
    TENON_OK = 0,
    TENON_INVALID,
    TENON_NO_MEMORY,
    TENON_NOT_FOUND,
    TENON_UNSUPPORTED,
    TENON_VERSION,
    TENON_DEVICE,
};
typedef struct tenon_allocator tenon_allocator;
typedef struct tenon_backend tenon_backend;
typedef struct tenon_tensor tenon_tensor;
typedef struct tenon_op tenon_op;
typedef struct tenon_attrs tenon_attrs;
typedef int32_t tenon_attr_kind;
enum {
    TENON_ATTR_INT,
    TENON_ATTR_FLOAT,
    TENON_ATTR_BOOL,
    TENON_ATTR_INTS,
    TENON_ATTR_DTYPE,
    TENON_ATTR_DEVICE,
    TENON_ATTR_TEXT,
};
typedef struct {
    const char *name;
    tenon_attr_kind kind;
    int32_t required;
    const char *help;
} tenon_attr_def;
typedef int32_t tenon_op_kind;
enum {
    TENON_OP_ELEMENTWISE,
    TENON_OP_SHAPED,
    TENON_OP_VIEW,
};
typedef struct {
    size_t struct_size;
    const char *name;
    const char *help;
    const char *inputs;
    tenon_op_kind kind;
    int32_t min_inputs;
    int32_t max_inputs;
    int32_t output_count;
    const tenon_attr_def *attrs;
    int32_t attr_count;
} tenon_op_info;
enum { TENON_PRIORITY_CHOSEN = 0, TENON_PRIORITY_BUILTIN = 100 };
typedef struct {
    const char *op;
    DLDataType dtype;
    int32_t operand_count;
    int32_t operands[3];
    int32_t input;
    int32_t slot;
    unsigned char constant[16];
} tenon_node;
typedef struct {
    size_t struct_size;
    const tenon_node *nodes;
    int32_t node_count;
    int32_t slot_count;
} tenon_program;
typedef struct {
    size_t struct_size;
    const char *op;
    const DLTensor *const *inputs;
    const DLTensor *const *outputs;
    int32_t input_count;
    int32_t output_count;
    const tenon_attrs *attrs;
    void *stream;
    int64_t flat_count;
    int32_t threads;
    const tenon_program *program;
} tenon_kernel_args;
typedef tenon_status (*tenon_kernel)(void *ctx, const tenon_kernel_args *args);
typedef struct {
    size_t struct_size;
    const char *name;
    DLDeviceType device_type;
    int32_t priority;
    void *ctx;
    tenon_kernel (*lookup)(void *ctx, const char *op, DLDataType dtype);
    tenon_status (*start)(void *ctx);
    void (*describe)(void *ctx, char *text, size_t size);
} tenon_backend_def;
typedef struct {
    DLDataType dtype;
    int32_t ndim;
    int64_t shape[TENON_MAX_RANK];
} tenon_result;
typedef struct {
    size_t struct_size;
    const char *name;
    const char *help;
    int32_t min_inputs;
    int32_t max_inputs;
    int32_t output_count;
    int32_t attr_count;
    const tenon_attr_def *attrs;
    void *ctx;
    tenon_status (*infer)(void *ctx, const DLTensor *const *inputs, int32_t input_count,
                          const tenon_attrs *attrs, tenon_result *results);
} tenon_op_def;
typedef struct {
    size_t struct_size;
    const char *name;
    DLDeviceType device_type;
    int32_t priority;
    void *ctx;
    tenon_status (*allocate)(void *ctx, DLDevice device, size_t bytes, size_t alignment,
                             void *stream, void **out);
    void (*deallocate)(void *ctx, DLDevice device, void *data, size_t bytes, size_t alignment,
                       void *stream);
    tenon_status (*start)(void *ctx);
    uint64_t (*cached_bytes)(void *ctx);
    void (*trim)(void *ctx);
} tenon_allocator_def;
typedef struct {
    void (*release)(void *ctx);
    void *ctx;
} tenon_hold;
typedef int32_t tenon_host_mode;
enum {
    TENON_COPY_NOW,
    TENON_COPY_ASYNC,
    TENON_SHARE_READONLY,
    TENON_SHARE_WRITABLE,
};
typedef struct {
    const DLTensor *view;
    tenon_hold hold;
    const int32_t *shards;
    int32_t shard_count;
} tenon_host_buffer;
typedef struct tenon_event tenon_event;
typedef struct {
    DLDevice device;
    void *data;
    uint64_t offset;
} tenon_span;
typedef struct {
    size_t struct_size;
    const char *name;
    DLDeviceType device_type;
    void *ctx;
    tenon_status (*count)(void *ctx, int32_t *out);
    tenon_status (*describe)(void *ctx, int32_t id, char *text, size_t size);
    tenon_status (*copy)(void *ctx, tenon_span dst, tenon_span src, size_t bytes, void *stream);
    tenon_status (*synchronize)(void *ctx, int32_t id);
    tenon_status (*stream_create)(void *ctx, int32_t id, void **out);
    tenon_status (*stream_destroy)(void *ctx, int32_t id, void *stream);
    tenon_status (*stream_query)(void *ctx, int32_t id, void *stream, int32_t *idle);
    tenon_status (*stream_synchronize)(void *ctx, int32_t id, void *stream);
    tenon_status (*stream_wait)(void *ctx, int32_t id, void *stream, void *event);
    tenon_status (*event_record)(void *ctx, int32_t id, void *stream, void **out);
    tenon_status (*event_query)(void *ctx, int32_t id, void *event, int32_t *done);
    tenon_status (*event_wait)(void *ctx, int32_t id, void *event);
    void (*event_free)(void *ctx, int32_t id, void *event);
} tenon_device_def;
typedef int32_t tenon_log_level;
enum { TENON_LOG_ERROR = 1, TENON_LOG_WARN, TENON_LOG_INFO, TENON_LOG_DEBUG, TENON_LOG_TRACE };
typedef int32_t tenon_option_kind;
enum {
    TENON_OPTION_TEXT,
    TENON_OPTION_CHOICE,
    TENON_OPTION_INT,
    TENON_OPTION_BOOL,
    TENON_OPTION_BYTES,
};
typedef struct {
    size_t struct_size;
    const char *name;
    tenon_option_kind kind;
    const char *fallback;
    const char *choices;
    const char *help;
} tenon_option_def;
typedef struct {
    const char *text;
    int64_t number;
    int32_t is_set;
} tenon_option_value;
typedef void (*tenon_task)(void *ctx, int64_t index, int32_t worker);
typedef struct {
    size_t struct_size;
    tenon_status (*register_allocator)(const tenon_allocator_def *def, const tenon_allocator **out);
    tenon_status (*register_backend)(const tenon_backend_def *def, const tenon_backend **out);
    tenon_status (*fail)(tenon_status status, const char *message);
    tenon_status (*register_op)(const tenon_op_def *def, const tenon_op **out);
    tenon_status (*register_device)(const tenon_device_def *def);
    const char *(*last_error)(void);
    void (*log)(tenon_log_level level, const char *message);
    tenon_status (*option)(const tenon_option_def *def, tenon_option_value *out);
    void (*reject_option)(const char *name, const char *reason);
    void (*parallel_for)(int32_t threads, int64_t count, tenon_task task, void *ctx);
    void (*rest_pool)(void);
    void *(*acquire_scratch)(size_t bytes);
    void (*release_scratch)(void *block);
    int32_t (*attr_int)(const tenon_attrs *attrs, const char *name, int64_t *out);
    int32_t (*attr_float)(const tenon_attrs *attrs, const char *name, double *out);
    int32_t (*attr_ints)(const tenon_attrs *attrs, const char *name, int32_t *count,
                         const int64_t **values);
    int32_t (*attr_dtype)(const tenon_attrs *attrs, const char *name, DLDataType *out);
    int32_t (*attr_device)(const tenon_attrs *attrs, const char *name, DLDevice *out);
    int32_t (*attr_text)(const tenon_attrs *attrs, const char *name, const char **out);
    tenon_status (*find_allocator)(const char *name, const tenon_allocator **out);
    tenon_status (*allocate)(const tenon_allocator *allocator, DLDevice device, size_t bytes,
                             size_t alignment, void *stream, void **out);
    void (*deallocate)(const tenon_allocator *allocator, DLDevice device, void *data, size_t bytes,
                       size_t alignment, void *stream);
    tenon_status (*find_backend)(const char *name, const tenon_backend **out);
    tenon_kernel (*find_kernel)(const tenon_backend *backend, const char *op, DLDataType dtype,
                                void **ctx);
    tenon_status (*find_op)(const char *name, const tenon_op **out);
    tenon_status (*call)(const tenon_op *op, const tenon_tensor *const *inputs, int32_t input_count,
                         const tenon_attrs *attrs, tenon_tensor **outputs, int32_t output_count);
    tenon_status (*call_into)(const tenon_op *op, const tenon_tensor *const *inputs,
                              int32_t input_count, const tenon_attrs *attrs,
                              tenon_tensor *const *outputs, int32_t output_count);
    tenon_status (*wrap)(const DLTensor *view, uint64_t flags, tenon_hold hold, tenon_tensor **out);
    const DLTensor *(*dltensor)(const tenon_tensor *tensor);
    void (*release)(tenon_tensor *tensor);
    tenon_status (*attrs_new)(tenon_attrs **out);
    void (*attrs_free)(tenon_attrs *attrs);
    tenon_status (*attrs_set_int)(tenon_attrs *attrs, const char *name, int64_t value);
    tenon_status (*attrs_set_float)(tenon_attrs *attrs, const char *name, double value);
    tenon_status (*attrs_set_ints)(tenon_attrs *attrs, const char *name, int32_t count,
                                   const int64_t *values);
    tenon_status (*attrs_set_dtype)(tenon_attrs *attrs, const char *name, DLDataType value);
    const char *(*dtype_name)(DLDataType dtype, char *buffer);
} tenon_host;
typedef struct {
    size_t struct_size;
    uint64_t live_bytes;
    uint64_t peak_bytes;
    uint64_t cached_bytes;
    uint64_t allocations;
    uint64_t frees;
} tenon_memory_stats;
typedef int32_t tenon_direction;
enum {
    TENON_EQUAL,
    TENON_NOT_EQUAL,
    TENON_LESS,
    TENON_LESS_EQUAL,
    TENON_GREATER,
    TENON_GREATER_EQUAL,
};
#define TENON_NAME_SIZE 48
typedef struct {
    const char *key;
    const char *value;
} tenon_field;
typedef void (*tenon_visitor)(void *ctx, const tenon_field *fields, int32_t field_count);
typedef int32_t tenon_scope;
enum { TENON_THREAD, TENON_GLOBAL };
typedef struct tenon_slots tenon_slots;
#define TENON_ABI_MAJOR 1
typedef struct {
    size_t struct_size;
    uint32_t abi_major;
    const char *name;
    const char *version;
    tenon_status (*init)(const tenon_host *host);
} tenon_plugin_def;
__attribute__((visibility("default"))) const tenon_plugin_def *tenon_plugin(void);
