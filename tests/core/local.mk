# The targets of tests/core.
