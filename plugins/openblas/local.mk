# The targets of plugins/openblas.
