"""The load benchmark. It is a package so that search workers do not import it, as they would a main module."""
