check_LTLIBRARIES += tests/cpu/tenon-standins.la
tests_cpu_tenon_standins_la_SOURCES = tests/cpu/standins.c $(CPU_LINEAR_SOURCES) \
	$(CPU_CONV_SOURCES) $(CPU_CONV_ISA_SOURCES) plugins/cpu/strided/axes.c plugins/cpu/strided/patch.c
tests_cpu_tenon_standins_la_CPPFLAGS = $(PLUGIN_CPPFLAGS) -DCPU_ISA=standins -DCPU_STANDINS
tests_cpu_tenon_standins_la_CFLAGS = $(CPU_CFLAGS)
tests_cpu_tenon_standins_la_LDFLAGS = $(TEST_PLUGIN_LDFLAGS)
tests_cpu_tenon_standins_la_LIBADD = -lm

check_PROGRAMS += tests/cpu/linear
TESTS += tests/cpu/linear
tests_cpu_linear_SOURCES = tests/cpu/linear.c
tests_cpu_linear_CPPFLAGS = $(TEST_CPPFLAGS) -I$(srcdir)/plugins
tests_cpu_linear_CFLAGS = $(TEST_CFLAGS)
tests_cpu_linear_LDFLAGS = $(TEST_LINK_FLAGS)
tests_cpu_linear_LDADD = tests/cpu/libhelpers.la $(TEST_LDADD)
