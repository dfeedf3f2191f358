# The `tenon` command. Sources name their headers from this folder, as in "common/report.h".
tenon_SOURCES = \
	tools/cli/commands.h \
	tools/cli/common/arguments.c tools/cli/common/arguments.h \
	tools/cli/common/json.c tools/cli/common/json.h \
	tools/cli/common/report.c tools/cli/common/report.h \
	tools/cli/common/suggest.c tools/cli/common/suggest.h \
	tools/cli/main.c
tenon_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/tools/cli
tenon_LDADD = libtenon.la -lm
