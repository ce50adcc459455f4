"""Setting a battle up by taps: one private message, whose pages run the commands that a GM could type."""
