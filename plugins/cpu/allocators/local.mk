tenon_cpu_la_SOURCES += \
	plugins/cpu/allocators/allocators.c \
	plugins/cpu/allocators/allocators.h \
	plugins/cpu/allocators/guard.c \
	plugins/cpu/allocators/large.c \
	plugins/cpu/allocators/mappings.c \
	plugins/cpu/allocators/pages.c \
	plugins/cpu/allocators/ranges.c \
	plugins/cpu/allocators/ranges.h \
	plugins/cpu/allocators/slabs.c \
	plugins/cpu/allocators/small.c
