"""Connections and transactions: all that differs between SQLite and PostgreSQL."""

import asyncio
import sqlite3
import ssl
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager, nullcontext
from pathlib import Path
from typing import Any, Self, TypeVar

from sqlalchemy import URL, Connection, Engine, Executable, NullPool, Row, Table, create_engine, event, make_url, text
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from storage.errors import BadAddress, DiskFull, NoAnswer, StorageError
from storage.postgres import postgres_engine

T = TypeVar("T")

_DRIVERS = {"sqlite": "sqlite+aiosqlite", "postgres": "postgresql+asyncpg", "postgresql": "postgresql+asyncpg"}
_POSTGRES_DISK_FULL = "53100"
_BUSY_SECONDS = 30
_THREADS = 5

# FULL: a move that was reported as made outlasts a power cut, for which macOS also needs fullfsync.
# secure_delete: what is deleted is overwritten.
_PRAGMAS = ("foreign_keys=ON", "synchronous=FULL", "fullfsync=ON", "secure_delete=ON", "journal_size_limit=16777216")
# Every transaction that writes takes the lock as it begins, so that none can fail halfway for want of it.
_SQLITE_OPTIONS: dict[str, Any] = {
    "connect_args": {"isolation_level": "IMMEDIATE", "timeout": _BUSY_SECONDS},
    "hide_parameters": True,
    "pool_reset_on_return": None,
}


def read_address(address: str | Path) -> URL:
    """The URL for a plain path, or for a `sqlite://` or `postgresql://` URL as hosts hand them out."""
    if isinstance(address, Path) or "://" not in address:
        return URL.create(_DRIVERS["sqlite"], database=str(Path(address).expanduser().absolute()))
    try:
        url = make_url(address.strip())
        url = url.set(drivername=_DRIVERS[url.drivername.partition("+")[0].lower()])
    except (ArgumentError, KeyError, ValueError):
        raise BadAddress("The database must be a file's path, sqlite:///PATH or postgresql://HOST/NAME.") from None
    if url.get_backend_name() == "sqlite" and url.database in (None, "", ":memory:"):
        raise BadAddress("A SQLite database must be a file: sqlite:///PATH.")
    return url


def upsert(dialect: str, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An insert that can say what to do on a conflict."""
    return sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)


class Database:
    """`file` is None for PostgreSQL. `name` is safe to show.

    Play uses `read`, `look`, `write` and `transact`, each of which is one trip to a thread of SQLite's. A trip costs
    more than a statement, and `writing` and `snapshot` make several for each, so they are for migrations and copies.
    """

    def __init__(self, address: str | Path) -> None:
        url = read_address(address)
        self.file = Path(url.database or "") if url.get_backend_name() == "sqlite" else None
        self.name = str(self.file or URL.create("postgresql", url.username, None, url.host, url.port, url.database))
        self.engine = _sqlite_engine(url) if self.file else postgres_engine(url)
        self.threads = _Threads(url) if self.file else None
        # SQLite has one writer, and makes the others poll. Waiting in line is quicker and fair.
        self._turn: AbstractAsyncContextManager[Any] = asyncio.Lock() if self.file else nullcontext()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self.engine.dispose()
        if self.threads:
            self.threads.close()

    async def read(self, query: Executable, **values: object) -> Sequence[Row[*tuple[Any, ...]]]:
        """The rows of one query, which waits for no writer."""
        return await self._connected(lambda connection: connection.execute(query, values).all())

    async def look(self, work: Callable[[Connection], T]) -> T:
        """Any number of queries. They wait for no writer, and may see different moments."""
        return await self._connected(work)

    async def write(self, statement: Executable, **values: object) -> int:
        """Commit one statement, and count the rows it changed."""
        return await self.transact(lambda connection: connection.execute(statement, values).rowcount)

    async def transact(self, work: Callable[[Connection], T], *, reads_first: bool = False) -> T:
        """One transaction, committed unless the work raises. If the caller is cancelled, it may still be.

        SQLite's driver begins it at the first insert, update or delete, so say if it `reads_first`.
        """

        def whole(connection: Connection) -> T:
            with connection.begin():
                if self.file and reads_first:
                    connection.exec_driver_sql("BEGIN IMMEDIATE")
                return work(connection)

        async with self._turn:
            return await self._connected(whole)

    async def _connected(self, work: Callable[[Connection], T]) -> T:
        with self.explained():
            if self.threads:
                return await self.threads.run(work)
            async with self.engine.connect() as connection:
                return await connection.run_sync(work)

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[AsyncConnection]:
        """A transaction, committed unless the block raises."""
        with self.explained():
            async with self._turn, self.engine.begin() as connection:
                if self.file:
                    await connection.exec_driver_sql("BEGIN IMMEDIATE")
                yield connection

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[AsyncConnection]:
        """Several reads that all see the same moment."""
        with self.explained():
            async with self.engine.connect() as connection:
                if self.file:
                    await connection.exec_driver_sql("BEGIN")
                else:
                    await connection.execution_options(isolation_level="REPEATABLE READ")
                yield connection

    async def empty_log(self) -> bool:
        """Empty SQLite's write-ahead log, which holds old pages. False if a long reader, such as a backup, needs it."""
        with self.explained():
            async with self._turn, self.engine.connect() as connection:
                return not await connection.scalar(text("PRAGMA wal_checkpoint(TRUNCATE)"))

    async def rebuild(self) -> None:
        """Write SQLite's file afresh. secure_delete misses the copies that rows leave as they move between pages."""
        with self.explained():
            async with self._turn, self.engine.connect() as connection:
                await connection.exec_driver_sql("VACUUM")

    async def prepare(self) -> None:
        """Make a SQLite file's folder, and let readers work beside its writer."""
        if not self.file:
            return
        with self.explained():
            self.file.parent.mkdir(parents=True, exist_ok=True)
            async with self.engine.connect() as connection:
                for tries_left in reversed(range(100)):
                    try:
                        await connection.exec_driver_sql("PRAGMA journal_mode=WAL")
                        return
                    except DBAPIError as error:
                        # This pragma ignores the busy timeout when two processes meet on a new file.
                        if _sqlite_code(error) != sqlite3.SQLITE_BUSY or not tries_left:
                            raise
                        await asyncio.sleep(0.05)

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn the drivers' errors into ours."""
        try:
            yield
        except DBAPIError as error:
            if _sqlite_code(error) == sqlite3.SQLITE_FULL or getattr(error.orig, "sqlstate", "") == _POSTGRES_DISK_FULL:
                raise DiskFull(f"The disk that holds {self.name} is full.") from None
            # PostgreSQL's further lines quote the row, which may hold a secret order.
            raise self._unusable(str(error.orig).partition("\n")[0]) from None
        except (TimeoutError, PoolTimeout):
            raise NoAnswer(f"The database {self.name} does not answer.") from None
        except ssl.SSLCertVerificationError as error:
            hint = "Give the file of its provider's certificate as sslrootcert in the URL"
            raise self._unusable(f"its certificate is not trusted ({error.verify_message}). {hint}") from None
        except OSError as error:
            raise self._unusable(str(error) or type(error).__name__) from error
        except Exception as error:
            if type(error).__module__.startswith("asyncpg."):  # SQLAlchemy does not wrap a refused login
                raise self._unusable(str(error).partition("\n")[0]) from None
            raise

    def _unusable(self, cause: str) -> StorageError:
        return StorageError(f"Cannot use the database {self.name}: {cause.rstrip('.')}.")


def _sqlite_code(error: DBAPIError) -> int:
    return getattr(error.orig, "sqlite_errorcode", 0) & 0xFF


class _Threads:
    """SQLite's own driver, which blocks, and the threads that it runs in."""

    def __init__(self, url: URL) -> None:
        pool = {"pool_size": _THREADS, "max_overflow": 0, "pool_use_lifo": True}
        self.engine = create_engine(url.set(drivername="sqlite"), **_SQLITE_OPTIONS, **pool)
        _configure(self.engine)
        self._threads = ThreadPoolExecutor(_THREADS, "sqlite")

    async def run(self, work: Callable[[Connection], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._threads, self._connected, work)

    def _connected(self, work: Callable[[Connection], T]) -> T:
        with self.engine.connect() as connection:
            return work(connection)

    def close(self) -> None:
        """It waits for the work of any caller that was cancelled."""
        self._threads.shutdown()
        self.engine.dispose()


def _sqlite_engine(url: URL) -> AsyncEngine:
    engine = create_async_engine(url, **_SQLITE_OPTIONS, poolclass=NullPool)
    _configure(engine.sync_engine)

    @event.listens_for(engine.sync_engine, "do_connect")
    def try_first(*_: object) -> None:
        """aiosqlite leaves its thread running behind a file that will not open."""
        sqlite3.connect(url.database or "").close()

    return engine


def _configure(engine: Engine) -> None:
    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        cursor = connection.cursor()
        for pragma in _PRAGMAS:
            cursor.execute(f"PRAGMA {pragma}")
        cursor.close()
