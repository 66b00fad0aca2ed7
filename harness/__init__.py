"""Runs real servers, browsers and installs, for the tests and the benchmarks alike."""
