# The targets of tests/conformance.
