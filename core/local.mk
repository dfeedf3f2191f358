lib_LTLIBRARIES += libtenon.la
libtenon_la_SOURCES = \
	core/allocate.c \
	core/allocator.c \
	core/allocator.h \
	core/attrs.c \
	core/attrs.h \
	core/backend.c \
	core/backend.h \
	core/base.h \
	core/call.c \
	core/call.h \
	core/config.c \
	core/config.h \
	core/cpu_count.c \
	core/cpu_count.h \
	core/descriptors.c \
	core/descriptors.h \
	core/device.c \
	core/device.h \
	core/discovery.c \
	core/discovery.h \
	core/dispatch.c \
	core/dispatch.h \
	core/dtype.c \
	core/dtype.h \
	core/elementwise.c \
	core/elementwise.h \
	core/error.c \
	core/error.h \
	core/exchange.c \
	core/exchange.h \
	core/exponents.c \
	core/expression.c \
	core/expression.h \
	core/float_mode.h \
	core/fold.c \
	core/fold.h \
	core/framework.c \
	core/framework.h \
	core/host_buffer.c \
	core/inspect.c \
	core/integer.c \
	core/integer.h \
	core/layout.c \
	core/layout.h \
	core/loader.c \
	core/loader.h \
	core/lock.c \
	core/lock.h \
	core/log.c \
	core/log.h \
	core/number.c \
	core/number.h \
	core/op.c \
	core/op.h \
	core/op_by_op.c \
	core/op_list.h \
	core/ops.c \
	core/option.c \
	core/option.h \
	core/option_value.c \
	core/option_value.h \
	core/parse.c \
	core/pending.c \
	core/pending.h \
	core/plugin_file.c \
	core/plugin_file.h \
	core/plugin_op.c \
	core/plugin_op.h \
	core/pool.c \
	core/pool.h \
	core/process.c \
	core/program.c \
	core/registry.c \
	core/registry.h \
	core/scratch.c \
	core/scratch.h \
	core/services.c \
	core/shaped.c \
	core/shaped.h \
	core/short_path.c \
	core/short_path.h \
	core/slots.c \
	core/slots.h \
	core/spares.c \
	core/spares.h \
	core/spelling.c \
	core/statistics.c \
	core/statistics.h \
	core/stream.c \
	core/stream.h \
	core/tensor.c \
	core/tensor.h \
	core/text.c \
	core/text.h \
	core/thread.c \
	core/thread.h \
	core/token.c \
	core/token.h \
	core/transfer.c \
	core/transfer.h \
	core/value.c \
	core/value.h \
	core/view.c \
	core/view.h
libtenon_la_CFLAGS = $(AM_CFLAGS) -fno-plt -fno-semantic-interposition
# nodelete: threads, handlers and handles outlive any dlclose.
libtenon_la_LDFLAGS = $(AM_LDFLAGS) $(NO_UNDEFINED_LDFLAGS) -version-info 1:0:0 \
	-Wl,--version-script=$(srcdir)/core/libtenon.map -Wl,-z,nodelete \
	-Wl,--dynamic-list=$(srcdir)/core/libtenon.list
libtenon_la_LIBADD = -ldl -lm
EXTRA_libtenon_la_DEPENDENCIES = core/libtenon.list core/libtenon.map
EXTRA_DIST += core/libtenon.list core/libtenon.map

# Only these lie on the path of a call. The rest is built for size.
CORE_HOT_OBJECTS = $(patsubst %,core/libtenon_la-%.lo,allocate call elementwise exchange \
	layout number pool short_path slots statistics tensor)
CORE_COLD_OBJECTS = $(filter-out $(CORE_HOT_OBJECTS),$(libtenon_la_OBJECTS))
$(CORE_COLD_OBJECTS): CFLAGS := $(patsubst -O2,-Os,$(CFLAGS))

# The library looks for plugins in tenon/ beside itself. In the build tree they are its neighbours.
noinst_DATA += .libs/tenon
.libs/tenon:
	$(AM_V_at)$(MKDIR_P) .libs && rm -f $@ && $(LN_S) . $@
