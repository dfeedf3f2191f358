# TENON_CHECK: finds the Check library, which only `make check` needs. It calls pkg-config itself,
# so that autoreconf works on a machine that lacks pkg-config's macros.
AC_DEFUN([TENON_CHECK], [
  AC_ARG_VAR([CHECK_CFLAGS], [compiler flags for the Check library])
  AC_ARG_VAR([CHECK_LIBS], [linker flags for the Check library])
  AC_CHECK_TOOL([PKG_CONFIG], [pkg-config], [false])
  AC_MSG_CHECKING([for Check])
  AS_IF([test -z "$CHECK_LIBS" && $PKG_CONFIG --exists check], [
    CHECK_CFLAGS=`$PKG_CONFIG --cflags check`
    CHECK_LIBS=`$PKG_CONFIG --libs check`])
  AC_MSG_RESULT([${CHECK_LIBS:-no; only "make check" needs it}])
  AM_CONDITIONAL([HAVE_CHECK], [test -n "$CHECK_LIBS"])
])
