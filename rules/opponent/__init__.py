"""The mind behind `auto`, `guard` and `escort`."""
