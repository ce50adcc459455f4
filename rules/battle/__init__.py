"""A battle's state, the events that change it, whose turn it is, and who may see what."""
