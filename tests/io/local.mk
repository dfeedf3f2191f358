check_PROGRAMS += tests/io/files tests/io/json
TESTS += tests/io/files tests/io/json

tests_io_files_SOURCES = tests/io/files.c
tests_io_files_CPPFLAGS = $(TEST_CPPFLAGS)
tests_io_files_CFLAGS = $(TEST_CFLAGS)
tests_io_files_LDFLAGS = $(TEST_LINK_FLAGS) -Wl,--wrap=malloc,--wrap=calloc,--wrap=free
tests_io_files_LDADD = $(libtenon_io_la_OBJECTS) $(TEST_LDADD) -ldl
EXTRA_tests_io_files_DEPENDENCIES = libtenon-io.la

tests_io_json_SOURCES = tests/io/json.c
tests_io_json_CPPFLAGS = $(TEST_CPPFLAGS)
tests_io_json_CFLAGS = $(TEST_CFLAGS)
tests_io_json_LDFLAGS = $(TEST_LINK_FLAGS)
tests_io_json_LDADD = libtenon-io.la $(TEST_LDADD)
