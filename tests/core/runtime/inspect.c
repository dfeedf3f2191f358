/* Asking what is loaded; the names of dtypes and devices; error messages. */
#include "core/harness/doubles.h"

static const char *const topics[][2] = {
    {"plugins", "name version path "},
    {"skipped", "path reason "},
    {"folders", "path "},
    {"allocators", "name device priority plugin "},
    {"backends", "name device priority plugin detail "},
    {"devices", "name plugin description error "},
    {"slots", "slot device value source detail "},
    {"options", "name value source default choices help plugin "},
    {"ops", "name plugin "},
};

static int records;

static void check_keys(void *expected, const tenon_field *fields, int32_t field_count) {
    char keys[200] = "";
    for (int32_t i = 0, length = 0; i < field_count; i++) {
        length += snprintf(keys + length, sizeof keys - (size_t)length, "%s ", fields[i].key);
        EXPECT(fields[i].value != NULL);
    }
    EXPECT_TEXT(keys, expected);
    if (records++ == 0) {
        add_allocator(NULL, 0); /* a visitor may call Tenon */
    }
}

TEST_EACH(every_topic_has_its_keys_in_a_good_and_a_bad_environment, 2) {
    setenv("TENON_PLUGIN_PATH", text_of(TESTDEV_PATH ":%s", write_file("bad.so", "", 0)), 1);
    setenv("TENON_BACKEND", _i ? "absent" : "", 1);
    for (int i = 0; i < COUNT_OF(topics); i++) {
        records = 0;
        ASSERT_OK(tenon_inspect(topics[i][0], check_keys, (void *)topics[i][1]));
        EXPECT(records > 0 || (_i && strcmp(topics[i][0], "slots") == 0));
    }
}

TEST(an_unknown_topic_gets_a_suggestion) {
    ASSERT_FAILS(tenon_inspect("plugin", check_keys, NULL), TENON_NOT_FOUND, "plugins");
}

TEST(records_say_where_each_thing_came_from) {
    load_testdev();
    add_backend("own", 7, NULL);
    EXPECT_CONTAINS(inspected("plugins", "testdev", "path"), "/tenon-testdev.so");
    EXPECT_TEXT(inspected("plugins", "cpu", "version"), tenon_version());
    EXPECT_TEXT(inspected("allocators", "testdev", "device"), "testdev");
    EXPECT_TEXT(inspected("allocators", "guard", "priority"), "0");
    EXPECT_TEXT(inspected("backends", "own", "priority"), "7");
    EXPECT_TEXT(inspected("backends", "own", "plugin"), "");
    EXPECT(strlen(inspected("backends", "cpu", "detail")) > 0);
    EXPECT_TEXT(inspected("devices", "testdev:3", "description"), "test device 3");
    EXPECT(inspected("devices", "cpu", "name") && !inspected("devices", "testdev:4", "name"));
    EXPECT_CONTAINS(inspected("options", "TENON_LOG", "choices"), "trace");
}

TEST(a_driver_that_cannot_start_is_listed_with_its_error) {
    setenv("TENON_TESTDEV_COUNT", "0", 1);
    load_testdev();
    EXPECT_CONTAINS(inspected("devices", "testdev", "error"), "not there");
}

static void expect_slot(const char *slot, const char *value, const char *source) {
    EXPECT_TEXT(inspected("slots", slot, "value"), value);
    EXPECT_TEXT(inspected("slots", slot, "source"), source);
}

TEST_EACH(a_slot_shows_its_value_and_its_source, 2) {
    setenv("TENON_ALLOCATOR", _i ? "cpu" : "", 1);
    setenv("TENON_BACKEND", _i ? "cpu" : "", 1);
    setenv("TENON_DEVICE", _i ? "cpu" : "", 1);
    setenv("TENON_THREADS", _i ? "9" : "", 1);
    const char *source = _i ? "environment" : "default";
    expect_slot("allocator", "cpu", source);
    expect_slot("backend", "cpu", source);
    expect_slot("device", "cpu", source);
    expect_slot("threads", text_of("%d", tenon_get_threads()), source);
    for (tenon_scope scope = TENON_GLOBAL; scope >= TENON_THREAD; scope--) {
        source = scope == TENON_GLOBAL ? "global" : "thread";
        ASSERT_OK(tenon_set_allocator(kDLCPU, scope, add_allocator(source, 0)->handle, NULL));
        ASSERT_OK(tenon_set_backend(kDLCPU, scope, add_backend(source, 0, NULL)->handle, NULL));
        ASSERT_OK(tenon_set_threads(scope, 20 + scope, NULL));
        expect_slot("allocator", source, source);
        expect_slot("backend", source, source);
        expect_slot("threads", text_of("%d", 20 + scope), source);
    }
}

TEST(dtypes_have_their_usual_names) {
    const struct {
        DLDataType dtype;
        const char *name, *typed;
    } names[] = {
        {BOOL, "bool", "BOOL"},
        {U8, "uint8", "u8"},
        {I64, "int64", "I64"},
        {F16, "float16", "f16"},
        {BF16, "bfloat16", "bf16"},
        {F32, "float32", " Float32\r"},
        {C128, "complex128", "c128"},
        {{kDLFloat8_e4m3fn, 8, 1}, "float8_e4m3fn", "FLOAT8_E4M3FN"},
        {{kDLFloat, 32, 4}, "float32x4", "f32x4"},
    };
    for (int i = 0; i < COUNT_OF(names); i++) {
        char buffer[TENON_NAME_SIZE];
        DLDataType parsed;
        EXPECT_TEXT(tenon_dtype_name(names[i].dtype, buffer), names[i].name);
        ASSERT_OK(tenon_parse_dtype(names[i].typed, &parsed));
        EXPECT(same_dtype(parsed, names[i].dtype));
    }
}

TEST(the_names_of_real_dtypes_read_back) {
    DLDataType dtypes[] = {BOOL,
                           U8,
                           I64,
                           F16,
                           BF16,
                           C64,
                           {kDLInt, 4, 1},
                           {kDLUInt, 1, 1},
                           {kDLUInt, 2, 1},
                           {kDLComplex, 32, 1},
                           {kDLOpaqueHandle, 64, 1},
                           {kDLFloat8_e3m4, 8, 1},
                           {kDLFloat8_e8m0fnu, 8, 1},
                           {kDLFloat6_e3m2fn, 6, 1},
                           {kDLFloat4_e2m1fn, 4, 1}};
    char buffer[TENON_NAME_SIZE];
    const uint16_t lanes[] = {1, 2, UINT16_MAX};
    for (int i = 0; i < COUNT_OF(dtypes) * COUNT_OF(lanes); i++) {
        DLDataType dtype = {dtypes[i / 3].code, dtypes[i / 3].bits, lanes[i % 3]}, parsed;
        ASSERT_OK(tenon_parse_dtype(tenon_dtype_name(dtype, buffer), &parsed));
        EXPECT_TEXT(buffer, same_dtype(parsed, dtype) ? buffer : "a name of its own");
    }
    EXPECT_CONTAINS(tenon_dtype_name((DLDataType){200, 3, 1}, buffer), "200");
    EXPECT_CONTAINS(tenon_dtype_name((DLDataType){kDLBool, 1, 1}, buffer), "1");
    EXPECT_TEXT(tenon_dtype_name(F32, NULL), "");
    EXPECT_TEXT(tenon_device_name(CPU, NULL), "");
}

TEST(a_wrong_dtype_name_is_refused) {
    const char *texts[] = {"",
                           "flaot32",
                           "float23",
                           "int6",
                           "c16",
                           "32",
                           "int0",
                           "int256",
                           "int-8",
                           "f32x0",
                           "f32x",
                           "f32x65536",
                           "float32 more",
                           "int99999999999999999999"};
    for (int i = 0; i < COUNT_OF(texts); i++) {
        DLDataType parsed;
        ASSERT_FAILS(tenon_parse_dtype(texts[i], &parsed), TENON_INVALID, texts[i]);
    }
}

TEST(device_names_read_back) {
    char buffer[TENON_NAME_SIZE];
    DLDevice parsed;
    EXPECT_TEXT(tenon_device_name(CPU, buffer), "cpu");
    EXPECT_TEXT(tenon_device_name((DLDevice){kDLCUDA, 1}, buffer), "cuda:1");
    EXPECT_TEXT(tenon_device_name((DLDevice){kDLCUDA, -1}, buffer), "cuda");
    EXPECT_CONTAINS(tenon_device_name((DLDevice){(DLDeviceType)900, 2}, buffer), "900");
    for (int type = kDLCUDA; type <= kDLMAIA; type += type == kDLOpenCL ? 3 : 1) {
        ASSERT_OK(tenon_parse_device(tenon_device_name((DLDevice){type, 7}, buffer), &parsed));
        EXPECT((int)parsed.device_type == type && parsed.device_id == 7);
    }
    ASSERT_FAILS(tenon_parse_device("cpy", &parsed), TENON_NOT_FOUND, "did you mean \"cpu\"");
    ASSERT_FAILS(tenon_parse_device("gpu", &parsed), TENON_NOT_FOUND, "\"gpu\"; loaded: cpu");
    ASSERT_FAILS(tenon_parse_device("", &parsed), TENON_NOT_FOUND, "cpu");
    const char *texts[] = {"cuda:", "cuda:x", "cuda:-1", "cuda:1:2", "cuda:4294967296"};
    for (int i = 0; i < COUNT_OF(texts); i++) {
        ASSERT_FAILS(tenon_parse_device(texts[i], &parsed), TENON_INVALID, texts[i]);
    }
}

static void *fail_on_this_thread(void *unused) {
    EXPECT_TEXT(tenon_last_error(), "");
    tenon_fail(TENON_INVALID, "theirs");
    return unused;
}

TEST(each_thread_keeps_its_own_latest_error) {
    char message[] = "100%s %n";
    EXPECT_TEXT(tenon_last_error(), "");
    EXPECT_EQ(tenon_fail(TENON_DEVICE, message), TENON_DEVICE);
    message[0] = '?';
    on_thread(fail_on_this_thread, NULL);
    RESULT(tenon_neg, VECTOR(F32, 1));
    EXPECT_TEXT(tenon_last_error(), "100%s %n");
}

TEST(a_message_may_be_part_of_the_last_one_or_very_long_or_missing) {
    tenon_fail(TENON_INVALID, "outer: inner");
    tenon_fail(TENON_INVALID, tenon_last_error() + 7);
    EXPECT_TEXT(tenon_last_error(), "inner");
    tenon_fail(TENON_INVALID, text_of("%0100000d", 0));
    EXPECT(strspn(tenon_last_error(), "0") >= 500);
    EXPECT_EQ(tenon_fail(TENON_DEVICE, NULL), TENON_DEVICE);
    EXPECT(tenon_last_error()[0] != '0');
}
