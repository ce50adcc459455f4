"""What the place looks like: its ground and its terrain, generated from fixed seeds."""
