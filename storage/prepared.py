"""The statements that every move runs. SQLAlchemy takes longer over one than SQLite does, so it only compiles them."""

import sqlite3
from collections import namedtuple
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Dialect, Insert, Update
from sqlalchemy.exc import DBAPIError
from sqlalchemy.sql.expression import CompoundSelect, Delete, Select

Statement = Select[*tuple[Any, ...]] | CompoundSelect[*tuple[Any, ...]] | Insert | Update | Delete
Parameters = Mapping[str, object]


class Prepared:
    """A statement that is built once. It gives the rows and raises the errors that `Connection.execute` would."""

    def __init__(self, statement: Statement) -> None:
        self._statement = statement
        self._forms: dict[tuple[str, ...], _Form] = {}

    def rows(self, connection: Connection, values: Parameters, *more: Parameters) -> Sequence[Any]:
        """One that returns nothing can be run for `more` values too, which have the same keys."""
        if connection.dialect.driver != "pysqlite":
            result = connection.execute(self._statement, [values, *more])
            return result.all() if result.returns_rows else ()
        if (form := self._forms.get(keys := tuple(values))) is None:
            form = self._forms[keys] = _Form(self._statement, connection.dialect, keys)
        driver: Any = connection.connection.dbapi_connection
        try:
            if more:
                driver.executemany(form.text, map(form.bound, (values, *more)))
                return ()
            return [*map(form.read, driver.execute(form.text, form.bound(values)))]
        except sqlite3.Error as error:
            raise DBAPIError.instance(form.text, None, error, sqlite3.Error) from error

    def scalar(self, connection: Connection, values: Parameters) -> Any:
        """The first value of the first row, or None."""
        rows = self.rows(connection, values)
        return rows[0][0] if rows else None


class _Form:
    """SQLite's text for a statement that is given these keys, since they say which columns it sets."""

    def __init__(self, statement: Statement, dialect: Dialect, keys: Sequence[str]) -> None:
        compiled: Any = statement.compile(dialect=dialect, column_keys=list(keys))
        expanded = compiled.construct_expanded_state(dict.fromkeys(keys))
        self.text: str = expanded.statement
        self._names: Sequence[str] = expanded.positiontup
        self._constants = expanded.parameters
        binds = {name: bind.type.dialect_impl(dialect).bind_processor(dialect) for name, bind in compiled.binds.items()}
        self._writers = _by_place([binds.get(name) or expanded.processors.get(name) for name in self._names])
        columns = statement.exported_columns
        self._readers = _by_place([each.type.dialect_impl(dialect).result_processor(dialect, None) for each in columns])
        self._row: Any = namedtuple("_row", columns.keys())  # type: ignore[misc, arg-type]

    def bound(self, values: Parameters) -> list[object]:
        given = {**self._constants, **values}
        return _converted([given[name] for name in self._names], self._writers)

    def read(self, row: tuple[object, ...]) -> Any:
        return self._row._make(_converted([*row], self._readers))


def _by_place(converters: Sequence[Callable[[Any], object] | None]) -> dict[int, Callable[[Any], object]]:
    return {place: convert for place, convert in enumerate(converters) if convert}


def _converted(values: list[object], converters: Mapping[int, Callable[[Any], object]]) -> list[object]:
    for place, convert in converters.items():
        values[place] = convert(values[place])
    return values
