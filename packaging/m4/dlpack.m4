# TENON_DLPACK: finds dlpack/dlpack.h 1.3 or later, and sets DLPACK_CPPFLAGS and DLPACK_HEADER.
# Without --with-dlpack it tries the copy that tools/dev fetches, which a release tarball carries,
# and then the compiler's own path.
AC_DEFUN([TENON_DLPACK], [
  AC_ARG_WITH([dlpack], [AS_HELP_STRING([--with-dlpack=DIR],
    [the folder that holds dlpack/dlpack.h or include/dlpack/dlpack.h])])
  DLPACK_CPPFLAGS=
  AS_CASE([$with_dlpack],
    [no], [AC_MSG_ERROR([Tenon cannot be built without DLPack])],
    [''|yes], [AS_IF([test -f "$srcdir/.cache/dlpack/include/dlpack/dlpack.h"],
                 [DLPACK_CPPFLAGS="-isystem $srcdir/.cache/dlpack/include"])],
    [AS_IF([test -f "$with_dlpack/include/dlpack/dlpack.h"],
       [DLPACK_CPPFLAGS="-isystem $with_dlpack/include"],
       [test -f "$with_dlpack/dlpack/dlpack.h"],
       [DLPACK_CPPFLAGS="-isystem $with_dlpack"],
       [AC_MSG_ERROR([--with-dlpack: there is no dlpack/dlpack.h under $with_dlpack])])])

  AC_MSG_CHECKING([for DLPack 1.3 or later])
  tenon_saved_cppflags=$CPPFLAGS
  CPPFLAGS="$DLPACK_CPPFLAGS $CPPFLAGS"
  AC_COMPILE_IFELSE([AC_LANG_SOURCE([[#include <dlpack/dlpack.h>
      _Static_assert(DLPACK_MAJOR_VERSION == 1 && DLPACK_MINOR_VERSION >= 3, "too old");]])],
    [DLPACK_HEADER=`$CC $CPPFLAGS -E conftest.$ac_ext |
       sed -n 's|^[[^"]]*"\(.*dlpack/dlpack\.h\)".*|\1|p' | sed 1q`
     AC_MSG_RESULT([$DLPACK_HEADER])],
    [AC_MSG_RESULT([no])
     AC_MSG_ERROR([Tenon needs dlpack/dlpack.h 1.3 or later. Run `tools/dev dlpack` to fetch it, or pass --with-dlpack=DIR.])])
  CPPFLAGS=$tenon_saved_cppflags
  AC_SUBST([DLPACK_CPPFLAGS])
  AC_SUBST([DLPACK_HEADER])
])
