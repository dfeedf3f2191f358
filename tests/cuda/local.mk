# The targets of tests/cuda.
