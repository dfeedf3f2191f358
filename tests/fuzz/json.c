/* Every value of a document that parses can be reached, and its counts and texts agree. */
#include "fuzz.h"

#include <tenon/json.h>

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the document. */
static void visit(const tenon_json *value) {
    size_t length = 0;
    const char *key = tenon_json_key(value, &length);
    REQUIRE(key[length] == '\0');
    const char *text = tenon_json_string(value, &length);
    REQUIRE(text == NULL || text[length] == '\0');
    int64_t integer = tenon_json_integer(value, 0);
    REQUIRE(integer == 0 || (double)integer == tenon_json_number(value, 0));
    int64_t count = 0;
    for (const tenon_json *item = tenon_json_first(value); item; item = tenon_json_next(item)) {
        visit(item);
        count++;
    }
    REQUIRE(count == tenon_json_count(value));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    tenon_json *document = NULL;
    if (succeeded(tenon_json_parse((const char *)data, size, &document))) {
        visit(document);
        tenon_json_free(document);
    }
    return 0;
}
