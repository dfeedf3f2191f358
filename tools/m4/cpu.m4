# TENON_CPU: settles how the cpu plugin is built.
AC_DEFUN([TENON_CPU], [])
