"""Pictures of a battle. They are made from a `View` alone, so they can show nothing that the viewer may not know."""

from bot.scenes.pictures import ImageSource, painting_with, picture, read_token_art, read_upload
from bot.scenes.replay import replay
from bot.scenes.shot import Shot

__all__ = ["ImageSource", "Shot", "painting_with", "picture", "read_token_art", "read_upload", "replay"]
