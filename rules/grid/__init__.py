"""What the four grid systems share: one step function each, and everything else built on it."""
