# libtenon-io. Sources name their headers from this folder, as in "base/error.h".
lib_LTLIBRARIES += libtenon-io.la
pkginclude_HEADERS += include/tenon/io.h include/tenon/json.h
libtenon_io_la_SOURCES = \
	io/base/error.c \
	io/base/error.h \
	io/base/mapping.c \
	io/base/mapping.h \
	io/base/source.c \
	io/base/source.h \
	io/base/text.c \
	io/base/text.h \
	io/formats/array.c \
	io/formats/array.h \
	io/formats/json.c \
	io/formats/json.h \
	io/formats/json_parse.c \
	io/formats/npy.c \
	io/formats/npy.h \
	io/formats/safetensors.c \
	io/formats/safetensors.h \
	io/read/contents.c \
	io/read/contents.h \
	io/read/list_index.c \
	io/read/list_safetensors.c \
	io/read/list_zip.c \
	io/read/member.c \
	io/read/open.c \
	io/read/stream.c \
	io/read/stream.h \
	io/read/zlib.c \
	io/read/zlib.h \
	io/write/metadata.c \
	io/write/metadata.h \
	io/write/overwrite.c \
	io/write/overwrite.h \
	io/write/save.c \
	io/write/target.c \
	io/write/target.h
libtenon_io_la_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/io
# It finds libtenon beside itself. If Libtool knew of that library, it would add an absolute path, and
# link once more at each install. nodelete: a mapped tensor's release outlives any dlclose.
libtenon_io_la_LDFLAGS = $(AM_LDFLAGS) $(NO_UNDEFINED_LDFLAGS) -version-info 1:0:0 \
	-Wl,--version-script=$(srcdir)/io/libtenon-io.map -Wl,-z,nodelete \
	-Wl,--enable-new-dtags -Wl,-rpath='$$ORIGIN' -Wl,-L.libs -Wl,-ltenon
libtenon_io_la_LIBADD = -ldl
EXTRA_libtenon_io_la_DEPENDENCIES = libtenon.la io/libtenon-io.map
EXTRA_DIST += io/libtenon-io.map
