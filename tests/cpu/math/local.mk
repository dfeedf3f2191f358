# The suites of the math functions, and of the ops that are not elementwise, matmul apart.
MATH_TEST_CPPFLAGS = $(TEST_CPPFLAGS) -I$(srcdir)/plugins
MATH_TEST_LDADD = tests/cpu/math/libarrays.la tests/cpu/libhelpers.la $(TEST_LDADD)

check_LTLIBRARIES += tests/cpu/math/libarrays.la
tests_cpu_math_libarrays_la_SOURCES = \
	tests/cpu/math/arrays.c \
	tests/cpu/math/arrays.h \
	tests/cpu/math/errors.c \
	tests/cpu/math/errors.h
tests_cpu_math_libarrays_la_CPPFLAGS = $(MATH_TEST_CPPFLAGS)
tests_cpu_math_libarrays_la_CFLAGS = $(TEST_CFLAGS)

# `tools/dev accuracy` builds this one, for the machine at hand.
EXTRA_DIST += tests/cpu/math/accuracy.c

check_PROGRAMS += tests/cpu/math/bad_indices
TESTS += tests/cpu/math/bad_indices
tests_cpu_math_bad_indices_SOURCES = tests/cpu/math/bad_indices.c
tests_cpu_math_bad_indices_CPPFLAGS = $(MATH_TEST_CPPFLAGS)
tests_cpu_math_bad_indices_CFLAGS = $(TEST_CFLAGS)
tests_cpu_math_bad_indices_LDFLAGS = $(TEST_LINK_FLAGS)
tests_cpu_math_bad_indices_LDADD = $(MATH_TEST_LDADD)

check_PROGRAMS += tests/cpu/math/functions
TESTS += tests/cpu/math/functions
tests_cpu_math_functions_SOURCES = tests/cpu/math/functions.c
tests_cpu_math_functions_CPPFLAGS = $(MATH_TEST_CPPFLAGS)
tests_cpu_math_functions_CFLAGS = $(TEST_CFLAGS)
tests_cpu_math_functions_LDFLAGS = $(TEST_LINK_FLAGS)
tests_cpu_math_functions_LDADD = $(MATH_TEST_LDADD)

check_PROGRAMS += tests/cpu/math/indexing
TESTS += tests/cpu/math/indexing
tests_cpu_math_indexing_SOURCES = tests/cpu/math/indexing.c
tests_cpu_math_indexing_CPPFLAGS = $(MATH_TEST_CPPFLAGS)
tests_cpu_math_indexing_CFLAGS = $(TEST_CFLAGS)
tests_cpu_math_indexing_LDFLAGS = $(TEST_LINK_FLAGS)
tests_cpu_math_indexing_LDADD = $(MATH_TEST_LDADD)

check_PROGRAMS += tests/cpu/math/reductions
TESTS += tests/cpu/math/reductions
tests_cpu_math_reductions_SOURCES = tests/cpu/math/reductions.c
tests_cpu_math_reductions_CPPFLAGS = $(MATH_TEST_CPPFLAGS)
tests_cpu_math_reductions_CFLAGS = $(TEST_CFLAGS)
tests_cpu_math_reductions_LDFLAGS = $(TEST_LINK_FLAGS)
tests_cpu_math_reductions_LDADD = $(MATH_TEST_LDADD)

check_PROGRAMS += tests/cpu/math/rows
TESTS += tests/cpu/math/rows
tests_cpu_math_rows_SOURCES = tests/cpu/math/rows.c
tests_cpu_math_rows_CPPFLAGS = $(MATH_TEST_CPPFLAGS)
tests_cpu_math_rows_CFLAGS = $(TEST_CFLAGS)
tests_cpu_math_rows_LDFLAGS = $(TEST_LINK_FLAGS)
tests_cpu_math_rows_LDADD = $(MATH_TEST_LDADD)

check_PROGRAMS += tests/cpu/math/transformer
TESTS += tests/cpu/math/transformer
tests_cpu_math_transformer_SOURCES = tests/cpu/math/transformer.c
tests_cpu_math_transformer_CPPFLAGS = $(MATH_TEST_CPPFLAGS)
tests_cpu_math_transformer_CFLAGS = $(TEST_CFLAGS)
tests_cpu_math_transformer_LDFLAGS = $(TEST_LINK_FLAGS)
tests_cpu_math_transformer_LDADD = $(MATH_TEST_LDADD)
