# The targets of plugins/cuda.
