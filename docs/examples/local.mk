# The targets of docs/examples.
