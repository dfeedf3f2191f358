# TENON_CUDA: settles how the cuda plugin is built.
AC_DEFUN([TENON_CUDA], [])
