check_PROGRAMS += tests/cpu/sliding
TESTS += tests/cpu/sliding
tests_cpu_sliding_SOURCES = tests/cpu/sliding.c
tests_cpu_sliding_CPPFLAGS = $(TEST_CPPFLAGS) -I$(srcdir)/plugins
tests_cpu_sliding_CFLAGS = $(TEST_CFLAGS)
tests_cpu_sliding_LDFLAGS = $(TEST_LINK_FLAGS)
tests_cpu_sliding_LDADD = tests/cpu/libhelpers.la $(TEST_LDADD)
