# The cuda plugin's tests, and the stand-ins for NVIDIA's libraries that they run on.
EXTRA_DIST += \
	tests/cuda/standin/hardware.hh \
	tests/cuda/standin/kernels.awk \
	tests/cuda/standin/threads.c \
	tests/cuda/standin/versions.awk

if WITH_CUDA_STANDIN
STANDIN_CPPFLAGS = $(TEST_CPPFLAGS) -I$(srcdir)/plugins $(CUDA_CPPFLAGS)
STANDIN_LDFLAGS = $(AM_LDFLAGS) $(NO_UNDEFINED_LDFLAGS) -shared -rpath /nowhere
STANDIN_INTERFACE = tests/cuda/standin/standin.h tests/cuda/standin/threads.h
STANDIN_KERNELS = $(CUDA_MODULES:.cu=.host.lo)
STANDIN_PLAIN_CODE = $(STANDIN_KERNELS) tests/cuda/standin/threads.lo

check_LTLIBRARIES += tests/cuda/libcuda.la
tests_cuda_libcuda_la_SOURCES = \
	tests/cuda/standin/calls.c \
	tests/cuda/standin/capture.c \
	tests/cuda/standin/contexts.c \
	tests/cuda/standin/generated.h \
	tests/cuda/standin/memory.c \
	tests/cuda/standin/modules.c \
	tests/cuda/standin/standin.h \
	tests/cuda/standin/state.h \
	tests/cuda/standin/streams.c \
	tests/cuda/standin/threads.h
nodist_tests_cuda_libcuda_la_SOURCES = tests/cuda/standin/kernels.c tests/cuda/standin/versions.c
tests_cuda_libcuda_la_CPPFLAGS = $(STANDIN_CPPFLAGS)
tests_cuda_libcuda_la_LDFLAGS = $(STANDIN_LDFLAGS) -version-info 1 -Wl,-Bsymbolic-functions
tests_cuda_libcuda_la_LIBADD = $(STANDIN_PLAIN_CODE) -ldl -lm
CLEANFILES += $(STANDIN_PLAIN_CODE) $(STANDIN_PLAIN_CODE:.lo=.o) $(nodist_tests_cuda_libcuda_la_SOURCES)
CLEANFILES += plugins/cuda/kernels/.libs/*.host.o

tests/cuda/standin/kernels.c: tests/cuda/standin/kernels.awk $(CUDA_FATBINS)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(AWK) -f $< $(CUDA_PTX) >$@

tests/cuda/standin/versions.c: tests/cuda/standin/versions.awk
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
		$(AWK) -f $< $(CUDA_INCLUDE)/cuda.h $(CUDA_INCLUDE)/cudaTypedefs.h >$@

# What runs on a fiber's stack is built without CFLAGS, which may name a sanitizer.
STANDIN_COMPILE = $(LIBTOOL) $(AM_V_lt) --tag=CC --mode=compile
STANDIN_FLAGS = -fvisibility=hidden -ffp-contract=off -fno-strict-aliasing -Wall -Wextra

$(STANDIN_KERNELS): %.host.lo: %.cu tests/cuda/standin/hardware.hh $(STANDIN_INTERFACE) \
		$(CUDA_KERNEL_INCLUDED)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(STANDIN_COMPILE) $(COMPILER_CACHE) $(KERNEL_CXX) -std=c++17 \
		-O1 -fno-exceptions $(STANDIN_FLAGS) -Wno-unknown-pragmas $(CUDA_KERNEL_CPPFLAGS) \
		-include $(srcdir)/tests/cuda/standin/hardware.hh -x c++ -c $< -o $@

tests/cuda/standin/threads.lo: tests/cuda/standin/threads.c $(STANDIN_INTERFACE)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
		$(STANDIN_COMPILE) $(CC) -std=c11 -D_GNU_SOURCE -O2 $(STANDIN_FLAGS) -c $< -o $@

check_PROGRAMS += tests/cuda/cuda_test
TESTS += tests/cuda/cuda_test
tests_cuda_cuda_test_SOURCES = \
	tests/cuda/capture_test.c \
	tests/cuda/fault_test.c \
	tests/cuda/fixture.c \
	tests/cuda/fixture.h \
	tests/cuda/kernel_test.c \
	tests/cuda/memory_test.c \
	tests/cuda/model_test.c \
	tests/cuda/standin_test.c \
	tests/cuda/start_test.c \
	tests/cuda/stream_test.c \
	tests/cuda/twins.c \
	tests/cuda/twins.h
tests_cuda_cuda_test_CPPFLAGS = $(STANDIN_CPPFLAGS)
tests_cuda_cuda_test_CFLAGS = $(TEST_CFLAGS)
tests_cuda_cuda_test_LDFLAGS = $(TEST_LINK_FLAGS)
tests_cuda_cuda_test_LDADD = tests/cuda/libcuda.la $(TEST_LDADD)

if WITH_CUBLAS_STANDIN
check_LTLIBRARIES += tests/cuda/libcublas.la
tests_cuda_libcublas_la_SOURCES = tests/cuda/standin/cublas.c
tests_cuda_libcublas_la_CPPFLAGS = $(STANDIN_CPPFLAGS) $(CUBLAS_CPPFLAGS)
tests_cuda_libcublas_la_LDFLAGS = $(STANDIN_LDFLAGS) -version-info 13
tests_cuda_libcublas_la_LIBADD = tests/cuda/libcuda.la -ldl -lm
tests_cuda_cuda_test_CPPFLAGS += -DHAVE_CUBLAS_STANDIN
endif
endif
