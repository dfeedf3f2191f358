"""Writes all that follows from the table of ops and from the public headers."""
