# TENON_OPENBLAS: settles how the openblas plugin is built.
AC_DEFUN([TENON_OPENBLAS], [])
