/* Options that plugins declare. */
#include "core/harness/doubles.h"

static tenon_option_def declared = {sizeof declared,      "SIZE",   TENON_OPTION_TEXT, NULL,
                                    "auto, small, large", "how big"};
static tenon_option_value value;
static const char *rejection;

static tenon_status declare(const tenon_host *host) {
    tenon_status status = host->option(&declared, &value);
    if (rejection) {
        host->reject_option("SIZE", rejection);
    }
    return status;
}

static const char *plugin_with(tenon_option_kind kind, const char *fallback, const char *typed) {
    static const tenon_plugin_def plugin = PLUGIN("my-box", declare);
    declared.kind = kind;
    declared.fallback = fallback;
    if (typed) {
        setenv("TENON_MY_BOX_SIZE", typed, 1);
    }
    return write_plugin("tenon-box.so", &plugin);
}

static tenon_status start_with(tenon_option_kind kind, const char *fallback, const char *typed) {
    setenv("TENON_PLUGIN_PATH", plugin_with(kind, fallback, typed), 1);
    return tenon_init();
}

static const struct {
    tenon_option_kind kind;
    const char *typed;
    int64_t number;
} good[] = {
    {TENON_OPTION_BYTES, "4096", 4096},
    {TENON_OPTION_BYTES, "0", 0},
    {TENON_OPTION_BYTES, "12 B", 12},
    {TENON_OPTION_BYTES, "3k", 3 << 10},
    {TENON_OPTION_BYTES, "512M", 512 << 20},
    {TENON_OPTION_BYTES, " 512 mb\r", 512 << 20},
    {TENON_OPTION_BYTES, "0.5 GiB", 512 << 20},
    {TENON_OPTION_BYTES, ".25Ki", 256},
    {TENON_OPTION_BYTES, "12.75", 12},
    {TENON_OPTION_BYTES, "2T", INT64_C(2) << 40},
    {TENON_OPTION_INT, "-17", -17},
    {TENON_OPTION_INT, " +17\r", 17},
    {TENON_OPTION_INT, "9223372036854775807", INT64_MAX},
    {TENON_OPTION_BOOL, "1", 1},
    {TENON_OPTION_BOOL, "TRUE", 1},
    {TENON_OPTION_BOOL, " Yes\r", 1},
    {TENON_OPTION_BOOL, "on", 1},
    {TENON_OPTION_BOOL, "0", 0},
    {TENON_OPTION_BOOL, "False", 0},
    {TENON_OPTION_BOOL, "NO", 0},
    {TENON_OPTION_BOOL, "off", 0},
    {TENON_OPTION_CHOICE, "auto", 0},
    {TENON_OPTION_CHOICE, "Small ", 1},
    {TENON_OPTION_CHOICE, "\tLARGE\r\n", 2},
};

TEST_EACH(an_option_is_read_as_people_type_it, COUNT_OF(good)) {
    ASSERT_OK(start_with(good[_i].kind, NULL, good[_i].typed));
    EXPECT_EQ(value.number, good[_i].number);
    EXPECT_EQ(value.is_set, 1);
}

static const struct {
    tenon_option_kind kind;
    const char *typed;
} bad[] = {
    {TENON_OPTION_BYTES, "-1"},
    {TENON_OPTION_BYTES, "M"},
    {TENON_OPTION_BYTES, "."},
    {TENON_OPTION_BYTES, "1,5G"},
    {TENON_OPTION_BYTES, "1.2.3"},
    {TENON_OPTION_BYTES, "12 parsecs"},
    {TENON_OPTION_BYTES, "5 GiBs"},
    {TENON_OPTION_BYTES, "99999999999T"},
    {TENON_OPTION_BYTES, "nan"},
    {TENON_OPTION_BYTES, ".G"},
    {TENON_OPTION_INT, "99999999999999999999"},
    {TENON_OPTION_BYTES, "9223372036854775808"},
    {TENON_OPTION_INT, "1 2"},
    {TENON_OPTION_INT, "-"},
    {TENON_OPTION_INT, "0x10"},
    {TENON_OPTION_INT, "9223372036854775808"},
    {TENON_OPTION_BOOL, "2"},
    {TENON_OPTION_CHOICE, "smal"},
    {TENON_OPTION_CHOICE, "smallest"},
    {TENON_OPTION_CHOICE, "auto, small"},
};

TEST_EACH(a_bad_option_gives_the_default_and_an_error, COUNT_OF(bad)) {
    bool is_choice = bad[_i].kind == TENON_OPTION_CHOICE;
    ASSERT_FAILS(start_with(bad[_i].kind, is_choice ? "small" : "1", bad[_i].typed), TENON_INVALID,
                 "TENON_MY_BOX_SIZE");
    EXPECT_CONTAINS(tenon_last_error(), bad[_i].typed);
    EXPECT_CONTAINS(tenon_last_error(), is_choice ? "auto, small, large" : "");
    EXPECT_EQ(value.number, 1);
    EXPECT_TEXT(inspected("plugins", "my-box", "version"), "1.0");
}

TEST(text_keeps_its_case_and_loses_the_spaces_round_it) {
    ASSERT_OK(start_with(TENON_OPTION_TEXT, "x", "  /Some Folder/lib.so\r"));
    setenv("TENON_MY_BOX_SIZE", "changed", 1);
    EXPECT_TEXT(value.text, "/Some Folder/lib.so");
}

TEST_EACH(an_unset_or_blank_option_has_its_default, 2) {
    ASSERT_OK(start_with(TENON_OPTION_BYTES, "1 KiB", _i ? " \r" : NULL));
    EXPECT(value.number == 1024 && !value.is_set);
    EXPECT_TEXT(inspected("options", "TENON_MY_BOX_SIZE", "source"), "default");
    EXPECT_TEXT(inspected("options", "TENON_MY_BOX_SIZE", "default"), "1 KiB");
    EXPECT_TEXT(inspected("options", "TENON_MY_BOX_SIZE", "help"), "how big");
    EXPECT_TEXT(inspected("options", "TENON_MY_BOX_SIZE", "plugin"), "my-box");
}

TEST_EACH(an_option_with_no_default_is_empty, TENON_OPTION_BYTES + 1) {
    ASSERT_OK(start_with(_i, NULL, NULL));
    EXPECT(value.number == 0 && value.text[0] == '\0');
}

TEST(a_plugin_can_reject_a_value_that_parses) {
    rejection = "this machine is too small";
    ASSERT_FAILS(start_with(TENON_OPTION_CHOICE, "auto", "large"), TENON_INVALID, rejection);
    EXPECT_CONTAINS(tenon_last_error(), "TENON_MY_BOX_SIZE");
    EXPECT_CONTAINS(tenon_last_error(), "large");
}

TEST(a_bad_option_of_a_plugin_loaded_later_is_reported_by_the_next_call) {
    tenon_tensor *x = RESULT(tenon_neg, VECTOR(F32, 1));
    tenon_load_plugin(plugin_with(TENON_OPTION_INT, "1", "big"));
    REFUSED(TENON_INVALID, "TENON_MY_BOX_SIZE", tenon_neg, x);
    EXPECT(!tenon_get_allocator(kDLCPU));
}

TEST_EACH(a_wrong_declaration_fails_the_plugin, 6) {
    const char *path = plugin_with(TENON_OPTION_CHOICE, "auto", NULL);
    declared.name = _i == 0 ? NULL : _i == 1 ? "A=B" : declared.name;
    declared.kind = _i == 2 ? 99 : declared.kind;
    declared.choices = _i == 3 ? NULL : declared.choices;
    declared.fallback = _i == 4 ? "huge" : declared.fallback;
    declared.struct_size = _i == 5 ? 0 : declared.struct_size;
    ASSERT_FAILS(tenon_load_plugin(path), TENON_INVALID, "option");
    EXPECT(!inspected("options", "TENON_MY_BOX_SIZE", "name"));
    ASSERT_OK(tenon_init());
}

TEST(options_are_declared_only_during_init) {
    ASSERT_FAILS(tenon_host_services()->option(&declared, &value), TENON_INVALID, "init");
    tenon_host_services()->reject_option("SIZE", "too late");
    ASSERT_OK(tenon_init());
}
