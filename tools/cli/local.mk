# The targets of tools/cli.
