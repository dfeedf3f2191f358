check_LTLIBRARIES += tests/cpu/libproducts.la
tests_cpu_libproducts_la_SOURCES = tests/cpu/products.c tests/cpu/products.h
tests_cpu_libproducts_la_CPPFLAGS = $(TEST_CPPFLAGS) -I$(srcdir)/plugins
tests_cpu_libproducts_la_CFLAGS = $(TEST_CFLAGS)
tests_cpu_libproducts_la_LIBADD = tests/cpu/libhelpers.la

check_PROGRAMS += tests/cpu/matmul
TESTS += tests/cpu/matmul
tests_cpu_matmul_SOURCES = tests/cpu/matmul.c
tests_cpu_matmul_CPPFLAGS = $(TEST_CPPFLAGS)
tests_cpu_matmul_CFLAGS = $(TEST_CFLAGS)
tests_cpu_matmul_LDFLAGS = $(TEST_LINK_FLAGS)
tests_cpu_matmul_LDADD = tests/cpu/libproducts.la $(TEST_LDADD)
