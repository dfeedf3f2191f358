# TENON_OPENBLAS: settles whether the openblas plugin is built. The plugin opens OpenBLAS at run
# time and needs nothing of it to build, so "auto" builds it on a machine that has none, where it
# can then say what to install. "yes" insists that the library is there.
AC_DEFUN([TENON_OPENBLAS], [
  AC_ARG_WITH([openblas],
    [AS_HELP_STRING([--with-openblas=yes|no|auto],
      [build the openblas plugin; "yes" also requires OpenBLAS itself @<:@auto@:>@])],
    [], [with_openblas=auto])
  AS_CASE([$with_openblas],
    [yes], [AC_CHECK_LIB([openblas], [cblas_sgemm], [:],
      [AC_MSG_ERROR([--with-openblas=yes, but OpenBLAS was not found (Debian: apt-get install libopenblas-dev)])])],
    [no|auto], [],
    [AC_MSG_ERROR([--with-openblas takes yes, no or auto, not "$with_openblas"; TENON_OPENBLAS_LIBRARY names a library at run time])])
  AM_CONDITIONAL([WITH_OPENBLAS], [test "x$with_openblas" != xno])
])
