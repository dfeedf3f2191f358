/* Errors and settings files, for all parts of the program. */
#ifndef GENERATE_COMMON_H
#define GENERATE_COMMON_H

#include <limits.h>
#include <stdbool.h>
#include <tenon/json.h>
#include <tenon/tenon.h>

#define HOST ((DLDevice){kDLCPU, 0})
#define FLOAT32 ((DLDataType){kDLFloat, 32, 1})
#define FLOAT16 ((DLDataType){kDLFloat, 16, 1})
#define BFLOAT16 ((DLDataType){kDLBfloat, 16, 1})
#define INT32 ((DLDataType){kDLInt, 32, 1})
#define INT64 ((DLDataType){kDLInt, 64, 1})

#define TRY(call)                                                                                  \
    do {                                                                                           \
        tenon_status tried = (call);                                                               \
        if (tried != TENON_OK) {                                                                   \
            return tried;                                                                          \
        }                                                                                          \
    } while (0)

/* for (EACH(item, list)) goes through a JSON array or object. */
#define EACH(item, list)                                                                           \
    const tenon_json *item = tenon_json_first(list);                                               \
    item;                                                                                          \
    (item) = tenon_json_next(item)

/* Fails with TENON_INVALID and a formatted message. */
__attribute__((format(printf, 1, 2))) tenon_status invalid(const char *format, ...);

static inline tenon_status no_memory(void) {
    tenon_fail(TENON_NO_MEMORY, "out of memory");
    return TENON_NO_MEMORY;
}

/* Writes the path of a file in the model's folder, and tells whether the file exists. */
bool find_file(const char *folder, const char *name, char path[PATH_MAX]);

/* Reads a JSON file in the model's folder. One that is absent and not `required` gives NULL. */
tenon_status read_settings(const char *folder, const char *name, bool required, tenon_json **out);

/* Whether an object has the key, with a value other than null and false. */
bool is_set(const tenon_json *object, const char *key);

/* The string under a key, or "". */
const char *text_of(const tenon_json *object, const char *key);

bool equal(const char *a, const char *b);

#endif
