"""Seeded property checks of every op against a reference. Run as `python -m properties`."""
