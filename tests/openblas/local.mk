# The targets of tests/openblas.
