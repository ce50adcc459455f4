"""The referee: every use case of the bot, with no Discord in it."""

from bot.referee.referee import Referee

__all__ = ["Referee"]
