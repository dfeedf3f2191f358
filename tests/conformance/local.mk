# These suites are pytest's. They build their plugins against the installed tree, as an author would.
