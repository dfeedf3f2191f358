check_LTLIBRARIES += tests/support/libsupport.la
tests_support_libsupport_la_SOURCES = tests/support/support.c tests/support/support.h
tests_support_libsupport_la_CPPFLAGS = $(TEST_CPPFLAGS)
tests_support_libsupport_la_CFLAGS = $(TEST_CFLAGS)
