# The suites of the cpu plugin. Each runs once for every instruction set that the machine has.
check_LTLIBRARIES += tests/cpu/libhelpers.la
tests_cpu_libhelpers_la_SOURCES = tests/cpu/helpers.c tests/cpu/helpers.h
tests_cpu_libhelpers_la_CPPFLAGS = $(TEST_CPPFLAGS)
tests_cpu_libhelpers_la_CFLAGS = $(TEST_CFLAGS)

check_PROGRAMS += tests/cpu/calls
TESTS += tests/cpu/calls
tests_cpu_calls_SOURCES = tests/cpu/calls.c
tests_cpu_calls_CPPFLAGS = $(TEST_CPPFLAGS)
tests_cpu_calls_CFLAGS = $(TEST_CFLAGS)
tests_cpu_calls_LDFLAGS = $(TEST_LINK_FLAGS)
tests_cpu_calls_LDADD = tests/cpu/libhelpers.la $(TEST_LDADD)

check_PROGRAMS += tests/cpu/casts
TESTS += tests/cpu/casts
tests_cpu_casts_SOURCES = tests/cpu/casts.c
tests_cpu_casts_CPPFLAGS = $(TEST_CPPFLAGS)
tests_cpu_casts_CFLAGS = $(TEST_CFLAGS)
tests_cpu_casts_LDFLAGS = $(TEST_LINK_FLAGS)
tests_cpu_casts_LDADD = tests/cpu/libhelpers.la $(TEST_LDADD)

check_PROGRAMS += tests/cpu/layouts
TESTS += tests/cpu/layouts
tests_cpu_layouts_SOURCES = tests/cpu/layouts.c
tests_cpu_layouts_CPPFLAGS = $(TEST_CPPFLAGS)
tests_cpu_layouts_CFLAGS = $(TEST_CFLAGS)
tests_cpu_layouts_LDFLAGS = $(TEST_LINK_FLAGS)
tests_cpu_layouts_LDADD = tests/cpu/libhelpers.la $(TEST_LDADD)

check_PROGRAMS += tests/cpu/values
TESTS += tests/cpu/values
tests_cpu_values_SOURCES = tests/cpu/values.c
tests_cpu_values_CPPFLAGS = $(TEST_CPPFLAGS)
tests_cpu_values_CFLAGS = $(TEST_CFLAGS)
tests_cpu_values_LDFLAGS = $(TEST_LINK_FLAGS)
tests_cpu_values_LDADD = tests/cpu/libhelpers.la $(TEST_LDADD)

include tests/cpu/math/local.mk
include tests/cpu/matmul.mk
include tests/cpu/sliding.mk
include tests/cpu/linear.mk
