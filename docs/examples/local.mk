# The targets of docs/examples.
include docs/examples/embed/local.mk
