"""The parts of `triselect select` and `triselect compare`."""
