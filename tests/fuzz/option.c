/* Values of options, and names of dtypes and devices: letter case and spaces round them never
 * count, and a name that parses is written so that it parses to the same. */
#include "fuzz.h"
#include "value/option_value.h"

#include <ctype.h>

static void check_names(const char *text) {
    char name[TENON_NAME_SIZE];
    DLDataType dtype, same;
    DLDevice device, again;
    if (succeeded(tenon_parse_dtype(text, &dtype))) {
        REQUIRE(tenon_parse_dtype(tenon_dtype_name(dtype, name), &same) == TENON_OK);
        REQUIRE(memcmp(&dtype, &same, sizeof same) == 0);
    }
    if (succeeded(tenon_parse_device(text, &device))) {
        REQUIRE(tenon_parse_device(tenon_device_name(device, name), &again) == TENON_OK);
        REQUIRE(same_device(device, again));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = input_as_text(data, size), *shouted = NULL;
    REQUIRE(asprintf(&shouted, " \t%s\r\n", text) > 0);
    for (char *c = shouted; *c; c++) {
        *c = (char)toupper((unsigned char)*c);
    }
    for (tenon_option_kind kind = TENON_OPTION_TEXT; kind <= TENON_OPTION_BYTES; kind++) {
        tenon_option_def def = {sizeof def, "X", kind, NULL, "auto, small, large", NULL};
        int64_t number = 0, other = 0;
        bool parses = parse_option_value(&def, word_trim(word_of(text)), &number);
        REQUIRE(parses == parse_option_value(&def, word_trim(word_of(shouted)), &other));
        REQUIRE(number == other && (number >= 0 || kind == TENON_OPTION_INT));
        REQUIRE(!parses || kind != TENON_OPTION_INT || number == strtoll(text, NULL, 10));
    }
    check_names(text);
    free(text);
    free(shouted);
    return 0;
}
