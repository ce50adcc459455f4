"""What an opponent is told of the moves to come, for every system with a step function."""
