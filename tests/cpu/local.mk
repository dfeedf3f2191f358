# The targets of tests/cpu.
