# The targets of core.
