"""A battle as its users' own data: packed into a file, read back from one, or rid of a person."""
