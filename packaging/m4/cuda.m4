# TENON_FIND_CUDA: sets NVCC, CUDA_BIN and CUDA_CPPFLAGS, or tenon_cuda_problem. The copy that
# tools/dev fetches comes last, as it is only there for a machine that has no other.
AC_DEFUN([TENON_FIND_CUDA], [
  AC_PATH_PROG([NVCC], [nvcc], [],
    [${CUDA_HOME:+$CUDA_HOME/bin:}$PATH:/usr/local/cuda/bin:`cd "$srcdir" && pwd`/.cache/cuda/bin])
  AS_IF([test -z "$NVCC"], [tenon_cuda_problem="there is no nvcc"], [
    AC_MSG_CHECKING([whether nvcc is 12.0 or later and can make PTX])
    cat >conftest.cu <<'END'
#include <cuda.h>
static_assert(CUDA_VERSION >= 12000, "too old");
__global__ void kernel() {}
END
    AS_IF([$NVCC -arch=compute_$PTX_ARCHITECTURE --ptx conftest.cu >&AS_MESSAGE_LOG_FD 2>&1], [
      AC_MSG_RESULT([yes])
      tenon_header=`$NVCC -M conftest.cu | tr ' ' '\n' | grep '/cuda\.h$' | sed 1q`
      CUDA_INCLUDE=`cd "\`dirname "$tenon_header"\`" && pwd`
      AS_IF([test "x$CUDA_INCLUDE" != x/usr/include], [CUDA_CPPFLAGS="-isystem $CUDA_INCLUDE"])
      CUDA_BIN=`$NVCC --dryrun --ptx conftest.cu 2>&1 | sed -n 's/^.. _HERE_=//p' | sed 1q`
      dnl Of the modes, drivers before 550 can unpack only `speed`, which older toolkits always use.
      AS_IF([$CUDA_BIN/fatbinary --help | grep -e --compress-mode >/dev/null],
        [FATBINARY_FLAGS=--compress-mode=speed], [FATBINARY_FLAGS=--compress-all])
    ], [
      AC_MSG_RESULT([no])
      tenon_cuda_problem="$NVCC is older than 12.0, or fails (see config.log; it needs g++)"
    ])
    rm -f conftest.cu conftest.ptx])
])

# TENON_CUDA: settles whether the cuda plugin is built, and its tests, which also compile the
# kernels for the host and need the header of cuBLAS for their stand-in of that.
AC_DEFUN([TENON_CUDA], [
  AC_ARG_WITH([cuda],
    [AS_HELP_STRING([--with-cuda=yes|no|auto],
      [build the cuda plugin, which needs nvcc but no GPU @<:@auto@:>@])],
    [], [with_cuda=auto])
  AC_ARG_VAR([NVCC], [the CUDA compiler])
  AC_ARG_VAR([KERNEL_CXX], [the C++ compiler with which the tests build the CUDA kernels])
  AC_SUBST([PTX_ARCHITECTURE], [75])
  tenon_cuda_problem=
  AS_CASE([$with_cuda],
    [no], [tenon_cuda_problem="--with-cuda=no"],
    [yes|auto], [TENON_FIND_CUDA],
    [AC_MSG_ERROR([--with-cuda takes yes, no or auto, not "$with_cuda"; NVCC=PATH names a toolkit])])
  AS_IF([test -z "$tenon_cuda_problem"],
    [AC_CHECK_TOOLS([KERNEL_CXX], [g++ clang++])],
    [test "x$with_cuda" = xyes],
    [AC_MSG_ERROR([--with-cuda=yes, but $tenon_cuda_problem. Run `tools/dev cuda` to fetch the compiler, or pass NVCC=PATH.])],
    [AC_MSG_NOTICE([the cuda plugin is left out: $tenon_cuda_problem])])

  dnl When cross-compiling, a C++ compiler without the host's prefix is for the wrong machine.
  AS_CASE([$cross_compiling:$KERNEL_CXX], [yes:g++|yes:clang++], [KERNEL_CXX=])
  AS_CASE([$host_cpu], [x86_64|aarch64], [], [KERNEL_CXX=])
  AS_CASE([$CC], [*ccache\ *], [COMPILER_CACHE=`echo "$CC" | sed 's/ .*//'`])
  AS_IF([test ! -f "$CUDA_INCLUDE/cublas_api.h" && test -f "$srcdir/.cache/cublas/cublas_api.h"],
    [CUBLAS_CPPFLAGS="-isystem $srcdir/.cache/cublas"])

  AC_SUBST([COMPILER_CACHE])
  AC_SUBST([CUBLAS_CPPFLAGS])
  AC_SUBST([CUDA_BIN])
  AC_SUBST([CUDA_CPPFLAGS])
  AC_SUBST([CUDA_INCLUDE])
  AC_SUBST([FATBINARY_FLAGS])
  AM_CONDITIONAL([WITH_CUDA], [test -z "$tenon_cuda_problem"])
  AM_CONDITIONAL([WITH_CUDA_STANDIN], [test -z "$tenon_cuda_problem" && test -n "$KERNEL_CXX"])
  AM_CONDITIONAL([WITH_CUBLAS_STANDIN],
    [test -z "$tenon_cuda_problem" && test -n "$KERNEL_CXX" &&
     { test -f "$CUDA_INCLUDE/cublas_api.h" || test -n "$CUBLAS_CPPFLAGS"; }])
])
