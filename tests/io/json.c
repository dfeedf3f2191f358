/* <tenon/json.h>, against RFC 8259. */
#include "support/support.h"

#include <math.h>
#include <stdlib.h>
#include <tenon/json.h>

static tenon_json *parsed(const char *text) {
    tenon_json *document = NULL;
    ASSERT_OK(tenon_json_parse(text, strlen(text), &document));
    return document;
}

START_TEST(items_come_in_order_with_their_keys_and_kinds) {
    static const char *const keys[] = {"", "f", "true", "a key", "text", "list", "object"};
    tenon_json *document =
        parsed("\xef\xbb\xbf {\"\":null,\"f\" : false,\r\n\"true\":true,\t"
               "\"a key\":-0.5,\"text\":\"\",\"list\":[[1,[]],{ }],\"object\":{}}\n");
    int count = 0;
    for (const tenon_json *item = tenon_json_first(document); item; item = tenon_json_next(item)) {
        ck_assert_str_eq(tenon_json_key(item, NULL), keys[count]);
        ck_assert_ptr_eq(tenon_json_get(document, keys[count]), item);
        ck_assert_int_eq(tenon_json_kind_of(item), TENON_JSON_NULL + count++);
    }
    ck_assert(count == COUNT_OF(keys) && tenon_json_count(document) == count);
    const tenon_json *inner = tenon_json_first(tenon_json_get(document, "list"));
    ck_assert_int_eq(tenon_json_integer(tenon_json_first(inner), 0), 1);
    ck_assert_int_eq(tenon_json_kind_of(tenon_json_next(inner)), TENON_JSON_OBJECT);
    ck_assert_ptr_null(tenon_json_first(tenon_json_next(inner)));
    tenon_json_free(document);
}
END_TEST

START_TEST(what_is_absent_or_of_another_kind_gives_the_fallback) {
    tenon_json *document = parsed("{\"a\":1,\"a\":\"2\"}");
    const tenon_json *absent = tenon_json_get(tenon_json_get(document, "b"), "c");
    ck_assert_int_eq(tenon_json_kind_of(absent), TENON_JSON_ABSENT);
    ck_assert(!tenon_json_first(absent) && !tenon_json_next(absent) && !tenon_json_count(absent));
    ck_assert_ptr_null(tenon_json_string(tenon_json_first(document), NULL));
    ck_assert_str_eq(tenon_json_string(tenon_json_get(document, "a"), NULL), "2");
    ck_assert_int_eq(tenon_json_integer(tenon_json_get(document, "a"), 7), 7);
    ck_assert(tenon_json_number(absent, 0.5) == 0.5);
    tenon_json_free(document);
}
END_TEST

START_TEST(escapes_become_utf8) {
    static const char expected[] = "\"\\/\b\f\n\r\t\0A\u00e9\u20ac\U0001f600\u00e9";
    tenon_json *document =
        parsed("\"\\\"\\\\\\/\\b\\f\\n\\r\\t\\u0000\\u0041\\u00E9\\u20ac\\ud83d\\ude00\u00e9\"");
    size_t length = 0;
    ck_assert_mem_eq(tenon_json_string(document, &length), expected, sizeof expected);
    ck_assert_uint_eq(length, sizeof expected - 1);
    tenon_json_free(document);
}
END_TEST

static const struct {
    const char *text;
    double real;
    int64_t integer; /* 7 where there is none */
} numbers[] = {
    {"0", 0, 0},
    {"1e-05", 1e-5, 7},
    {"1E+2", 100, 7},
    {"10000.0", 1e4, 7},
    {"-9223372036854775808", -0x1p63, INT64_MIN},
    {"9007199254740993", 0x1p53, 9007199254740993},
    {"9223372036854775808", 0x1p63, 7},
    {"-Infinity", -INFINITY, 7},
    {"NaN", NAN, 7},
};

START_TEST(a_number_is_the_nearest_double_and_an_exact_integer) {
    tenon_json *document = parsed(numbers[_i].text);
    double real = tenon_json_number(document, 7);
    ck_assert(real == numbers[_i].real || (isnan(real) && isnan(numbers[_i].real)));
    ck_assert_int_eq(tenon_json_integer(document, 7), numbers[_i].integer);
    tenon_json_free(document);
}
END_TEST

static const char *const damaged[] = {
    "",
    "[1,]",
    "[,1]",
    "[1 2]",
    "[1}",
    "{\"a\":1,}",
    "{\"a\"}",
    "{a:1}",
    "1,2",
    "01",
    "1.",
    ".5",
    "1e",
    "+1",
    "-",
    "tru",
    "\"a",
    "\"\n\"",
    "\"\\",
    "\"\\x\"",
    "\"\\u12\"",
    "\"\\u+123\"",
    "\"\\ud83d\"",
    "\"\\ude00\"",
    "\"\\ud83d\\u0041\"",
    "\"\xc0\x80\"",
    "\"\xed\xa0\x80\"",
    "\"\xf4\x90\x80\x80\"",
    "\"\xe2\x82\"",
    "\"\x80\"",
};

START_TEST(damaged_text_is_refused_with_its_place) {
    /* With no NUL behind it, a sanitizer sees a read past the end. */
    size_t size = strlen(damaged[_i]);
    char *text = malloc(size + (size == 0));
    ck_assert_ptr_nonnull(text);
    memcpy(text, damaged[_i], size); /* NOLINT(bugprone-not-null-terminated-result) */
    tenon_json *document = (tenon_json *)text;
    ASSERT_FAILS(tenon_json_parse(text, size, &document), TENON_INVALID, " at byte ");
    ck_assert_ptr_null(document);
    free(text);
}
END_TEST

START_TEST(the_limits_are_exact_and_are_named) {
    char text[130];
    memset(text, '[', 65);
    memset(text + 65, ']', 65);
    tenon_json *document = NULL;
    ASSERT_FAILS(tenon_json_parse(text, 130, &document), TENON_INVALID, "over 64 deep");
    ASSERT_FAILS(tenon_json_parse(text, 100000001, &document), TENON_INVALID, "limit is 100000000");
    ASSERT_OK(tenon_json_parse(text + 1, 128, &document));
    tenon_json_free(document);
}
END_TEST

int main(void) {
    TCase *tests = tcase_create("json");
    tcase_add_test(tests, items_come_in_order_with_their_keys_and_kinds);
    tcase_add_test(tests, what_is_absent_or_of_another_kind_gives_the_fallback);
    tcase_add_test(tests, escapes_become_utf8);
    tcase_add_loop_test(tests, a_number_is_the_nearest_double_and_an_exact_integer, 0,
                        COUNT_OF(numbers));
    tcase_add_loop_test(tests, damaged_text_is_refused_with_its_place, 0, COUNT_OF(damaged));
    tcase_add_test(tests, the_limits_are_exact_and_are_named);
    Suite *suite = suite_create("json");
    suite_add_tcase(suite, tests);
    return run_suite(suite);
}
