# The targets of tests/cpu.
include tests/cpu/matmul.mk
