tenon_cpu_la_SOURCES += \
	plugins/cpu/attention/attention.h \
	plugins/cpu/attention/call.c \
	plugins/cpu/attention/kernel.h \
	plugins/cpu/attention/row_tiles.h \
	plugins/cpu/attention/singles.h \
	plugins/cpu/attention/strips.h \
	plugins/cpu/attention/weights.h
CPU_ISA_SOURCES += \
	plugins/cpu/attention/float32.c \
	plugins/cpu/attention/float64.c
