/* A SQLite extension: nearest(id, vector, query, k) is an aggregate that gives the k rows whose
 * vectors are closest to the query. Its tensors lie in SQLite's heap. */
#include <math.h>
#include <sqlite3ext.h>
#include <stdbool.h>
#include <string.h>
#include <tenon/tenon.h>

SQLITE_EXTENSION_INIT1

enum { BATCH = 64 }; /* rows that are compared at once */

static const DLDevice cpu = {kDLCPU, 0};
static const DLDataType float32 = {kDLFloat, 32, 1}, int64 = {kDLInt, 64, 1};

/* SQLite aligns to 8 bytes, so a block is longer, and has SQLite's address just before it. */
static tenon_status allocate(void *ctx, DLDevice device, size_t bytes, size_t alignment,
                             void *stream, void **out) {
    (void)ctx, (void)device, (void)stream;
    char *whole = sqlite3_malloc64(bytes + alignment + sizeof whole);
    if (!whole) {
        return tenon_fail(TENON_NO_MEMORY, "SQLite's heap is full");
    }
    char *block = whole + sizeof whole;
    block += -(uintptr_t)block % alignment;
    memcpy(block - sizeof whole, &whole, sizeof whole);
    *out = block;
    return TENON_OK;
}

static void deallocate(void *ctx, DLDevice device, void *data, size_t bytes, size_t alignment,
                       void *stream) {
    (void)ctx, (void)device, (void)bytes, (void)alignment, (void)stream;
    char *whole;
    memcpy(&whole, (char *)data - sizeof whole, sizeof whole);
    sqlite3_free(whole);
}

/* One group of one statement. SQLite zeroes it. */
struct search {
    int64_t k;
    int64_t size;    /* of a vector */
    int64_t waiting; /* rows of the batch */
    bool has_failed;
    tenon_tensor *query, *batch, *batch_ids;
    tenon_tensor *scores, *ids; /* of the best so far; a score is minus the squared distance */
};

static void *data_of(const tenon_tensor *tensor) {
    return tenon_dltensor(tensor)->data;
}

static int64_t length_of(const tenon_tensor *tensor) {
    return tenon_dltensor(tensor)->shape[0];
}

/* Ranks the waiting rows together with the best so far. */
static tenon_status rank_batch(struct search *search) {
    int64_t count = length_of(search->ids) + search->waiting;
    tenon_tensor_scope *scope = tenon_scope_begin();
    tenon_tensor *rows = TENON_MAKE(scope, tenon_slice, search->batch, 0, 0, search->waiting, 1);
    tenon_tensor *ids = TENON_MAKE(scope, tenon_slice, search->batch_ids, 0, 0, search->waiting, 1);
    TENON_DO(scope, tenon_sub_into(rows, search->query, rows));
    TENON_DO(scope, tenon_mul_into(rows, rows, rows));
    tenon_tensor *scores = TENON_MAKE(scope, tenon_sum, rows, 1, (int32_t[]){1}, 0);
    TENON_DO(scope, tenon_neg_into(scores, scores));
    scores =
        TENON_MAKE(scope, tenon_concat, (const tenon_tensor *[]){search->scores, scores}, 2, 0);
    ids = TENON_MAKE(scope, tenon_concat, (const tenon_tensor *[]){search->ids, ids}, 2, 0);

    /* The new best take the place of the old, which go with the scope. */
    tenon_scope_take(scope, TENON_OK, search->scores);
    tenon_scope_take(scope, TENON_OK, search->ids);
    search->scores = NULL;
    search->waiting = 0;
    int32_t k = (int32_t)(count < search->k ? count : search->k);
    tenon_tensor *places = TENON_MAKE(scope, tenon_topk, scores, k, 0, &search->scores);
    return tenon_scope_end(scope, TENON_MAKE(scope, tenon_take, ids, places, 0), &search->ids);
}

/* Copies a BLOB, which need not be aligned. */
static tenon_status read_vector(sqlite3_value *value, int64_t size, float *to) {
    const void *blob = sqlite3_value_type(value) == SQLITE_BLOB ? sqlite3_value_blob(value) : NULL;
    if (!blob || sqlite3_value_bytes(value) != size * (int64_t)sizeof *to) {
        return tenon_fail(TENON_INVALID, "nearest: the vectors and the query must be BLOBs of "
                                         "float32, all of one length");
    }
    memcpy(to, blob, (size_t)size * sizeof *to);
    for (int64_t i = 0; i < size; i++) {
        if (!isfinite(to[i])) {
            return tenon_fail(TENON_INVALID, "nearest: a vector has an infinity or a NaN");
        }
    }
    return TENON_OK;
}

static tenon_status begin(struct search *search, sqlite3_value *query, sqlite3_value *k) {
    search->size = sqlite3_value_bytes(query) / (int64_t)sizeof(float);
    search->k = sqlite3_value_numeric_type(k) == SQLITE_INTEGER ? sqlite3_value_int64(k) : 0;
    if (search->k < 1 || search->k > INT32_MAX) {
        return tenon_fail(TENON_INVALID, "nearest: k must be an integer from 1 to 2147483647");
    }
    tenon_tensor_scope *scope = tenon_scope_begin(); /* only for its first failure */
    TENON_DO(scope, tenon_empty(cpu, float32, 1, &search->size, &search->query));
    TENON_DO(scope, read_vector(query, search->size, data_of(search->query)));
    TENON_DO(scope, tenon_empty(cpu, float32, 2, (int64_t[]){BATCH, search->size}, &search->batch));
    TENON_DO(scope, tenon_empty(cpu, int64, 1, (int64_t[]){BATCH}, &search->batch_ids));
    TENON_DO(scope, tenon_empty(cpu, float32, 1, (int64_t[]){0}, &search->scores));
    TENON_DO(scope, tenon_empty(cpu, int64, 1, (int64_t[]){0}, &search->ids));
    return tenon_scope_end(scope, NULL, NULL);
}

static tenon_status add_row(struct search *search, sqlite3_value **arguments) {
    tenon_status status = search->k ? TENON_OK : begin(search, arguments[2], arguments[3]);
    if (status != TENON_OK || sqlite3_value_type(arguments[1]) == SQLITE_NULL) {
        return status;
    }
    if (sqlite3_value_type(arguments[0]) != SQLITE_INTEGER) {
        return tenon_fail(TENON_INVALID, "nearest: an id must be an integer");
    }
    int64_t row = search->waiting++;
    ((int64_t *)data_of(search->batch_ids))[row] = sqlite3_value_int64(arguments[0]);
    status = read_vector(arguments[1], search->size,
                         (float *)data_of(search->batch) + row * search->size);
    return status == TENON_OK && search->waiting == BATCH ? rank_batch(search) : status;
}

/* Adds a row, or with NULL ranks the last ones. Only meanwhile is the allocator in this thread's
 * slot, so other users of Tenon in the process are not affected. */
static void advance(sqlite3_context *context, struct search *search, sqlite3_value **row) {
    const tenon_allocator *before = tenon_peek_allocator(kDLCPU, TENON_THREAD);
    tenon_status status =
        tenon_set_allocator(kDLCPU, TENON_THREAD, sqlite3_user_data(context), NULL);
    if (status == TENON_OK) {
        status = row ? add_row(search, row) : rank_batch(search);
        tenon_set_allocator(kDLCPU, TENON_THREAD, before, NULL);
    }
    search->has_failed = status != TENON_OK;
    if (status == TENON_NO_MEMORY) {
        sqlite3_result_error_nomem(context);
    } else if (status != TENON_OK) {
        sqlite3_result_error(context, tenon_last_error(), -1);
    }
}

static void step(sqlite3_context *context, int count, sqlite3_value **arguments) {
    (void)count;
    struct search *search = sqlite3_aggregate_context(context, sizeof *search);
    if (search) {
        advance(context, search, arguments);
    } else {
        sqlite3_result_error_nomem(context);
    }
}

static void give_json(sqlite3_context *context, const struct search *search) {
    sqlite3_str *json = sqlite3_str_new(sqlite3_context_db_handle(context));
    sqlite3_str_appendall(json, "[");
    for (int64_t i = 0; search && i < length_of(search->ids); i++) {
        double distance = sqrtf(fabsf(((const float *)data_of(search->scores))[i]));
        sqlite3_str_appendf(json, "%s{\"id\":%lld,\"distance\":", i ? "," : "",
                            (sqlite3_int64)((const int64_t *)data_of(search->ids))[i]);
        /* JSON has no infinity, and SQLite reads this as one. */
        sqlite3_str_appendf(json, isinf(distance) ? "9e999}" : "%.7g}", distance);
    }
    sqlite3_str_appendall(json, "]");
    int error = sqlite3_str_errcode(json);
    sqlite3_result_text(context, sqlite3_str_finish(json), -1, sqlite3_free);
    if (error != SQLITE_OK) {
        sqlite3_result_error_code(context, error);
    }
}

/* SQLite calls this after a failure too. */
static void finish(sqlite3_context *context) {
    struct search *search = sqlite3_aggregate_context(context, 0);
    if (search && !search->has_failed && search->waiting) {
        advance(context, search, NULL);
    }
    if (!search || !search->has_failed) {
        give_json(context, search);
    }
    if (search) {
        tenon_release(search->query);
        tenon_release(search->batch);
        tenon_release(search->batch_ids);
        tenon_release(search->scores);
        tenon_release(search->ids);
    }
}

/* When the connection closes. */
static void unregister(void *allocator) {
    tenon_unregister_allocator(allocator, (tenon_hold){NULL, NULL});
}

int sqlite3_nearest_init(sqlite3 *db, char **error, const sqlite3_api_routines *api);

int sqlite3_nearest_init(sqlite3 *db, char **error, const sqlite3_api_routines *api) {
    SQLITE_EXTENSION_INIT2(api)
    const tenon_allocator_def def = {.struct_size = sizeof def,
                                     .device_type = kDLCPU,
                                     .allocate = allocate,
                                     .deallocate = deallocate};
    const tenon_allocator *allocator;
    if (tenon_init() || tenon_register_allocator(&def, &allocator)) {
        *error = sqlite3_mprintf("%s", tenon_last_error());
        return SQLITE_ERROR;
    }
    return sqlite3_create_function_v2(db, "nearest", 4, SQLITE_UTF8 | SQLITE_DETERMINISTIC,
                                      (void *)allocator, NULL, step, finish, unregister);
}
