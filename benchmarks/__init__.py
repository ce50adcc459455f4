"""Measurements for `make bench`. Each prints Markdown tables."""
