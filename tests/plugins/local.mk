# Plugins that only tests load. Name one by its file: the folder also holds broken ones.
check_LTLIBRARIES += tests/plugins/tenon-testdev.la
tests_plugins_tenon_testdev_la_SOURCES = \
	tests/plugins/testdev/control.h \
	tests/plugins/testdev/kernels.c \
	tests/plugins/testdev/memory.c \
	tests/plugins/testdev/plugin.c \
	tests/plugins/testdev/queue.c \
	tests/plugins/testdev/testdev.h
tests_plugins_tenon_testdev_la_LDFLAGS = $(TEST_PLUGIN_LDFLAGS)

check_LTLIBRARIES += tests/plugins/tenon-scripted.la
tests_plugins_tenon_scripted_la_SOURCES = tests/plugins/scripted.c tests/plugins/scripted.h
tests_plugins_tenon_scripted_la_LDFLAGS = $(TEST_PLUGIN_LDFLAGS)
