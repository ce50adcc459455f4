"""The schema of Wingover 1.0."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    _battles()
    _outbox()
    _the_rest()


def _serial() -> sa.Column[int]:
    return sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True)


def _of_battle() -> sa.Column[int]:
    return sa.Column("battle", sa.BigInteger, sa.ForeignKey("battles.id", ondelete="CASCADE"), primary_key=True)


def _battles() -> None:
    is_open = sa.text("open")
    op.create_table(
        "battles",
        _serial(),
        sa.Column("channel", sa.BigInteger, nullable=False),
        sa.Column("server", sa.BigInteger, nullable=False, index=True),
        sa.Column("place", sa.BigInteger, nullable=False),
        sa.Column("sequence", sa.BigInteger, nullable=False),
        sa.Column("open", sa.Boolean, nullable=False),
        sa.Column("entries", sa.BigInteger, nullable=False),
        sa.Column("wake", sa.BigInteger, index=True),
        sa.Column("state", sa.Text, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_battles_channel", "battles", ["channel", "place"])
    op.create_index(
        "one_open_battle", "battles", ["channel"], unique=True, sqlite_where=is_open, postgresql_where=is_open
    )
    op.create_table(
        "entries",
        _of_battle(),
        sa.Column("number", sa.BigInteger, primary_key=True),
        sa.Column("round", sa.BigInteger, nullable=False),
        sa.Column("at", sa.BigInteger, nullable=False),
        sa.Column("document", sa.Text, nullable=False),
    )
    op.create_index("ix_entries_round", "entries", ["battle", "round", "number"])
    op.create_table(
        "people",
        _of_battle(),
        sa.Column("person", sa.BigInteger, primary_key=True, index=True),
        sa.Column("present", sa.Boolean, nullable=False),
    )
    op.create_table(
        "images",
        _of_battle(),
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )


def _outbox() -> None:
    op.create_table(
        "queues",
        sa.Column("channel", sa.BigInteger, primary_key=True),
        sa.Column("person", sa.BigInteger, primary_key=True),
        sa.Column("server", sa.BigInteger, nullable=False),
        sa.Column("due", sa.BigInteger, index=True),
        sa.Column("attempts", sa.BigInteger, nullable=False),
        sa.Column("blocked", sa.Text),
        sa.Column("first_tried", sa.BigInteger),
        sa.Column("previous_message", sa.BigInteger),
    )
    op.create_table(
        "outbox",
        _serial(),
        sa.Column("channel", sa.BigInteger, nullable=False),
        sa.Column("person", sa.BigInteger, nullable=False),
        sa.Column("server", sa.BigInteger, nullable=False),
        sa.Column("battle", sa.BigInteger, index=True),
        sa.Column("nonce", sa.Text, nullable=False),
        sa.Column("at", sa.BigInteger, nullable=False),
        sa.Column("document", sa.Text, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_outbox_queue", "outbox", ["channel", "person", "id"])


def _the_rest() -> None:
    op.create_table(
        "interactions",
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("at", sa.BigInteger, nullable=False, index=True),
    )
    op.create_table(
        "drafts",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("battle", sa.BigInteger, sa.ForeignKey("battles.id", ondelete="CASCADE"), index=True),
        sa.Column("person", sa.BigInteger, index=True),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("at", sa.BigInteger, nullable=False, index=True),
        sa.Column("document", sa.Text, nullable=False),
    )
    op.create_table(
        "settings",
        sa.Column("person", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("document", sa.Text, nullable=False),
    )
    op.create_table(
        "notes",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("value", sa.Text, nullable=False),
    )
