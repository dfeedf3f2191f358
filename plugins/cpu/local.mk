# The targets of plugins/cpu.
