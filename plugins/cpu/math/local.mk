CPU_ISA_SOURCES += \
	plugins/cpu/math/complex.c \
	plugins/cpu/math/float32.c \
	plugins/cpu/math/float64.c

noinst_HEADERS += \
	plugins/cpu/math/constants.h \
	plugins/cpu/math/exponential.h \
	plugins/cpu/math/logarithm.h \
	plugins/cpu/math/loops.h \
	plugins/cpu/math/power.h \
	plugins/cpu/math/precision.h \
	plugins/cpu/math/remainder.h \
	plugins/cpu/math/trigonometric.h \
	plugins/cpu/simd/lanes.h
