/* Slots: a call's allocator, backend, route, thread count, precision, memory limit and stream.
 *
 * The effective value is the calling thread's own, else the global one, else the environment's,
 * else the default. Every Set gives back the value that was effective for the caller just before,
 * and a Set that fails changes nothing. A global Set also empties the caller's own slot. */
#ifndef TENON_SLOTS_H
#define TENON_SLOTS_H

#include <tenon/status.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Which of the two slots a call means. */
typedef int32_t tenon_scope;
enum { TENON_THREAD, TENON_GLOBAL };

/** Finds an allocator by name, in any letter case, and starts its driver if it has one. The handle
 * is valid until the host unregisters it. */
TENON_API tenon_status tenon_find_allocator(const char *name, const tenon_allocator **out);

/** The allocator's name: "" for an unlisted one and for NULL. */
TENON_API const char *tenon_allocator_name(const tenon_allocator *allocator);

/** The effective allocator. NULL if there is none or the environment is bad, and tenon_last_error()
 * then says which. */
TENON_API const tenon_allocator *tenon_get_allocator(DLDeviceType device);

/** What one slot holds, or NULL if it is empty. Set this back to undo a Set exactly. */
TENON_API const tenon_allocator *tenon_peek_allocator(DLDeviceType device, tenon_scope scope);

/** Fills a slot, or empties it with NULL. `previous`, if not NULL, receives the allocator that was
 * effective before. Tensors that exist are still freed by the allocator that made them. */
TENON_API tenon_status tenon_set_allocator(DLDeviceType device, tenon_scope scope,
                                           const tenon_allocator *allocator,
                                           const tenon_allocator **previous);

/** Finds a backend by name, in any letter case, and opens its library or driver if it has one. The
 * handle is valid for the life of the process. */
TENON_API tenon_status tenon_find_backend(const char *name, const tenon_backend **out);

/** The backend's name: "" for an unlisted one and for NULL. */
TENON_API const char *tenon_backend_name(const tenon_backend *backend);

/** The backend that is asked first. NULL if there is none or the environment is bad, and
 * tenon_last_error() then says which. */
TENON_API const tenon_backend *tenon_get_backend(DLDeviceType device);

/** What one slot holds, or NULL if it is empty. */
TENON_API const tenon_backend *tenon_peek_backend(DLDeviceType device, tenon_scope scope);

/** Fills a slot, or empties it with NULL. `previous`, if not NULL, receives the backend that was
 * effective before. A call that the backend lacks or declines goes on to the next one. */
TENON_API tenon_status tenon_set_backend(DLDeviceType device, tenon_scope scope,
                                         const tenon_backend *backend,
                                         const tenon_backend **previous);

/** The most threads that one op may use, the caller included. 0 if the environment is bad. */
TENON_API int32_t tenon_get_threads(void);

/** What one thread-count slot holds, or 0 if it is empty. */
TENON_API int32_t tenon_peek_threads(tenon_scope scope);

/** Sets the thread count, from 1 to 1024, or empties the slot with 0. `previous`, if not NULL,
 * receives the count that was effective before. */
TENON_API tenon_status tenon_set_threads(tenon_scope scope, int32_t count, int32_t *previous);

/** How far a backend may round the operands of an op that has a `precision`. Each allows what those
 * before it do. */
typedef int32_t tenon_precision;
enum { TENON_PRECISION_EXACT = 1, TENON_PRECISION_BFLOAT16, TENON_PRECISION_INT8 };

/** Reads "exact", "bfloat16" or "int8", in any letter case. */
TENON_API tenon_status tenon_parse_precision(const char *text, tenon_precision *out);

/** What tenon_parse_precision() reads, or "" for a number that is no precision. */
TENON_API const char *tenon_precision_name(tenon_precision precision);

/** The precision of a call that gives none. 0 if the environment is bad. */
TENON_API tenon_precision tenon_get_precision(void);

/** What one precision slot holds, or 0 if it is empty. */
TENON_API tenon_precision tenon_peek_precision(tenon_scope scope);

/** Sets the precision, or empties the slot with 0. `previous`, if not NULL, receives the precision
 * that was effective before. */
TENON_API tenon_status tenon_set_precision(tenon_scope scope, tenon_precision precision,
                                           tenon_precision *previous);

/** Says which backend is asked for an op before all others, the backend slots' included. */
typedef struct tenon_route tenon_route;

/** Reads a text such as "matmul:float64=openblas,linear=onednn", and starts those backends. ""
 * routes nothing. The handle is valid for the life of the process, and equal routes share one. */
TENON_API tenon_status tenon_find_route(const char *text, const tenon_route **out);

/** The route as tenon_find_route() reads it; "" for NULL. */
TENON_API const char *tenon_route_text(const tenon_route *route);

/** The effective route, which may be the one of "". NULL if the environment is bad. */
TENON_API const tenon_route *tenon_get_route(void);

/** What one route slot holds, or NULL if it is empty. */
TENON_API const tenon_route *tenon_peek_route(tenon_scope scope);

/** Fills a slot, or empties it with NULL. `previous`, if not NULL, receives the route that was
 * effective before. Routes do not add up: only the effective one counts. */
TENON_API tenon_status tenon_set_route(tenon_scope scope, const tenon_route *route,
                                       const tenon_route **previous);

/** The memory limit that refuses nothing. */
#define TENON_NO_LIMIT UINT64_MAX

/** Reads a size such as "4096", "512M" or "0.5 GiB", or "none" for TENON_NO_LIMIT. */
TENON_API tenon_status tenon_parse_memory_limit(const char *text, uint64_t *out);

/** The most live bytes on each device, or TENON_NO_LIMIT. 0 if the environment is bad. */
TENON_API uint64_t tenon_get_memory_limit(void);

/** What one limit slot holds, or 0 if it is empty. */
TENON_API uint64_t tenon_peek_memory_limit(tenon_scope scope);

/** Sets the limit, or empties the slot with 0. `previous`, if not NULL, receives the limit that was
 * effective before.
 *
 * The global limit counts all of the process's live bytes. A thread's counts those that were
 * allocated since its slot was last empty, so it is the budget of one request. The process's limit
 * still holds for that thread, unless the thread's is the greater, and takes its place. */
TENON_API tenon_status tenon_set_memory_limit(tenon_scope scope, uint64_t bytes,
                                              uint64_t *previous);

/** The stream on which this thread's work for `device` is queued. NULL is the default stream. */
TENON_API void *tenon_get_stream(DLDevice device);

/** Sets this thread's stream for one device; streams have no global slot. The stream must outlive
 * the tensors that are used on it. `previous` may be NULL. */
TENON_API tenon_status tenon_set_stream(DLDevice device, void *stream, void **previous);

/** A copy of all of one thread's own slots, the empty ones too. */
typedef struct tenon_slots tenon_slots;

/** Copies the calling thread's slots. Free the copy with tenon_slots_free(). */
TENON_API tenon_status tenon_slots_save(tenon_slots **out);

/** Makes the calling thread's slots equal to a saved copy, which any thread may have made and which
 * can be applied again. */
TENON_API tenon_status tenon_slots_apply(const tenon_slots *slots);

/** Frees a saved copy. NULL is allowed. */
TENON_API void tenon_slots_free(tenon_slots *slots);

#ifdef __cplusplus
}
#endif
#endif
