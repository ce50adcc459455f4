"""What a host can set, from the environment or from a `.env` file in the current folder."""

from pathlib import Path
from typing import Annotated, Literal, Self

import platformdirs
from pydantic import Field, SecretStr, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict


class BadSettings(Exception):
    """Names each setting that is wrong, and never its value."""


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore", str_strip_whitespace=True
    )

    discord_token: SecretStr | None = None
    wingover_data: Path = Field(default_factory=lambda: platformdirs.user_data_path("wingover", appauthor=False))
    database_url: str = Field(default="", repr=False)
    shard_count: Annotated[int, Field(ge=1)] | None = None
    shard_ids: Annotated[tuple[int, ...] | None, NoDecode] = None
    search_workers: Annotated[int, Field(ge=1, le=32)] = 2
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "INFO"

    @model_validator(mode="before")
    @classmethod
    def _unquoted(cls, given: dict[str, object]) -> dict[str, object]:
        """`docker run --env-file` keeps quotes. A setting with nothing between them is not set."""
        bare = {name: each.strip().strip("\"'“”‘’") if isinstance(each, str) else each for name, each in given.items()}
        return {name: each for name, each in bare.items() if each != ""}

    @field_validator("discord_token", mode="before")
    @classmethod
    def _bare_token(cls, pasted: str | None) -> str | None:
        """Guides show the token after the word Bot."""
        token = (pasted or "").removeprefix("Bot ").strip()
        if not (token.isascii() and token.isprintable()):
            raise ValueError("holds characters that no token has; copy it again")
        return token or None

    @field_validator("shard_ids", mode="before")
    @classmethod
    def _listed(cls, typed: object) -> object:
        return typed.strip("[] ").replace(",", " ").split() or None if isinstance(typed, str) else typed

    @field_validator("log_level", mode="before")
    @classmethod
    def _upper(cls, typed: str) -> str:
        return typed.strip().upper()

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.shard_ids is not None:
            if self.shard_count is None:
                raise ValueError("SHARD_IDS needs SHARD_COUNT, the number of shards over all processes")
            if not all(0 <= shard < self.shard_count for shard in self.shard_ids):
                raise ValueError(f"SHARD_IDS must be from 0 to {self.shard_count - 1}")
            self.shard_ids = tuple(sorted(set(self.shard_ids)))
        self.wingover_data = self.wingover_data.expanduser().absolute()
        self.database_url = self.database_url or str(self.wingover_data / "wingover.db")
        return self

    def own_path(self, name: str) -> Path:
        """In the data folder. Each set of shards has its own, so that processes can share the folder."""
        return self.wingover_data / "-".join(map(str, (name, *(self.shard_ids or ()))))


def load() -> Settings:
    try:
        return Settings()
    except ValidationError as invalid:
        faults = (
            "".join(f"{name}: ".upper() for name in fault["loc"][:1]) + fault["msg"].removeprefix("Value error, ")
            for fault in invalid.errors()
        )
        raise BadSettings("\n".join(faults)) from None
    except UnicodeDecodeError:
        raise BadSettings("The file .env is not UTF-8 text. Save it again as UTF-8.") from None
    except OSError as error:
        raise BadSettings(f"The file .env cannot be read: {error.strerror}.") from None
