if WITH_OPENBLAS
check_LTLIBRARIES += tests/openblas/narrow.la tests/openblas/wide.la tests/openblas/renamed.la
check_PROGRAMS += tests/openblas/calls tests/openblas/manners tests/openblas/real
TESTS += tests/openblas/calls tests/openblas/manners tests/openblas/real
endif

tests_openblas_narrow_la_SOURCES = tests/openblas/standin.c tests/openblas/standin.h
tests_openblas_narrow_la_CPPFLAGS = $(TEST_CPPFLAGS)
tests_openblas_narrow_la_LDFLAGS = $(TEST_PLUGIN_LDFLAGS)
tests_openblas_wide_la_SOURCES = tests/openblas/standin.c
tests_openblas_wide_la_CPPFLAGS = $(TEST_CPPFLAGS) -DSTANDIN_WIDE
tests_openblas_wide_la_LDFLAGS = $(TEST_PLUGIN_LDFLAGS)
tests_openblas_renamed_la_SOURCES = tests/openblas/standin.c
tests_openblas_renamed_la_CPPFLAGS = $(TEST_CPPFLAGS) -DSTANDIN_WIDE -DSTANDIN_SUFFIX
tests_openblas_renamed_la_LDFLAGS = $(TEST_PLUGIN_LDFLAGS)

tests_openblas_calls_SOURCES = tests/openblas/calls.c
tests_openblas_calls_CPPFLAGS = $(TEST_CPPFLAGS)
tests_openblas_calls_CFLAGS = $(TEST_CFLAGS)
tests_openblas_calls_LDFLAGS = $(TEST_LINK_FLAGS)
tests_openblas_calls_LDADD = tests/cpu/libproducts.la $(TEST_LDADD) -ldl

tests_openblas_real_SOURCES = tests/openblas/real.c
tests_openblas_real_CPPFLAGS = $(TEST_CPPFLAGS)
tests_openblas_real_CFLAGS = $(TEST_CFLAGS)
tests_openblas_real_LDFLAGS = $(TEST_LINK_FLAGS)
tests_openblas_real_LDADD = tests/cpu/libproducts.la $(TEST_LDADD) -ldl

tests_openblas_manners_SOURCES = tests/openblas/manners.c
tests_openblas_manners_CPPFLAGS = $(TEST_CPPFLAGS)
tests_openblas_manners_CFLAGS = $(TEST_CFLAGS)
tests_openblas_manners_LDFLAGS = $(TEST_LINK_FLAGS)
tests_openblas_manners_LDADD = $(TEST_LDADD) -ldl
