# TENON_CPU: settles the instruction sets for which the cpu plugin's kernels are compiled.
AC_DEFUN([TENON_CPU], [
  AS_CASE([$host_cpu],
    [x86_64], [cpu_known_isas="baseline avx2 avx512"],
    [aarch64], [cpu_known_isas="neon"],
    [AC_MSG_ERROR([Tenon runs on x86-64 and AArch64, not on $host_cpu])])
  AC_ARG_WITH([cpu-isas],
    [AS_HELP_STRING([--with-cpu-isas=LIST],
      [instruction sets of the cpu plugin, from baseline,avx2,avx512 on x86-64 and neon on
       AArch64 @<:@default: all@:>@])],
    [], [with_cpu_isas=all])
  AC_MSG_CHECKING([for the instruction sets of the cpu plugin])
  AS_CASE([$with_cpu_isas],
    [all | yes | ""], [cpu_isas=$cpu_known_isas],
    [cpu_isas=`echo "$with_cpu_isas" | tr , ' '`])
  AC_MSG_RESULT([$cpu_isas])

  cpu_has_baseline= cpu_has_avx2= cpu_has_avx512= cpu_has_neon=
  for cpu_isa in $cpu_isas; do
    AS_CASE([$host_cpu:$cpu_isa], [aarch64:baseline], [cpu_isa=neon])
    AS_CASE([" $cpu_known_isas "], [*" $cpu_isa "*], [eval "cpu_has_$cpu_isa=yes"],
      [AC_MSG_ERROR([--with-cpu-isas: no "$cpu_isa" on $host_cpu; choose from: $cpu_known_isas])])
  done
  AM_CONDITIONAL([CPU_BASELINE], [test -n "$cpu_has_baseline"])
  AM_CONDITIONAL([CPU_AVX2], [test -n "$cpu_has_avx2"])
  AM_CONDITIONAL([CPU_AVX512], [test -n "$cpu_has_avx512"])
  AM_CONDITIONAL([CPU_NEON], [test -n "$cpu_has_neon"])
])
