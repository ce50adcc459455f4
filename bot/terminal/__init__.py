"""The bot's commands with no Discord: from a script, or at a prompt."""
