"""Opens a database, brings it up to date, and gives transactions on it."""

import re
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, event, exc, inspect, make_url, text

from db.backup import copy_database
from db.errors import StorageError
from db.migrating import migrating
from db.read_only import is_read_only, open_to_read, temporary_copy

REVISION = "0007"
VERSION_TABLE = "sumscope_version"
MIGRATIONS = Path(__file__).parent / "migrations"
_OLDEST_SQLITE = (3, 35)  # the first with RETURNING
_BUSY_SECONDS = 30
_WRITERS_LOCK = 0x53554D53  # any number that other programs on the same PostgreSQL server do not use
_WRITING: dict[Path, threading.Lock] = {}


def url_of(location: str) -> URL:
    if "://" not in location:
        return URL.create("sqlite", database=str(Path(location).expanduser().resolve()))
    try:
        return make_url(re.sub(r"^postgres(ql)?://", "postgresql+psycopg://", location))
    except (exc.ArgumentError, ValueError) as error:
        raise StorageError("The database's address is neither a path nor a URL such as sqlite:///my.db.") from error


def file_of(url: URL) -> Path | None:
    return Path(url.database) if url.get_backend_name() == "sqlite" and url.database else None


@contextmanager
def transaction(location: str, write: bool = False, create: bool = False) -> Iterator[Connection]:
    """Commits on leaving. Writers take turns, so what one has read stays true until then."""
    url = url_of(location)
    file = file_of(url)
    name = str(file or url.set(query={}).render_as_string(hide_password=True))  # a query can hold a password too
    if file and sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise StorageError(
            f"Sumscope needs SQLite {'.'.join(map(str, _OLDEST_SQLITE))} or later, and this Python has "
            f"{'.'.join(map(str, sqlite3.sqlite_version_info))}. Use a Python with a newer one, such as conda-forge's."
        )
    if file and not create and not file.exists():
        raise StorageError(
            f"{name}: there is no database here. Run `sumscope demo` or `sumscope import papers`, or give --db."
        )
    read_only = file is not None and is_read_only(file)
    if read_only and write:
        raise StorageError(f"{name}: this database or its folder is read-only. Work on a copy from `sumscope backup`.")
    try:
        with ExitStack() as stack:
            connection = stack.enter_context(_engine(url, read_only).connect())
            with connection.begin():
                revision = _revision(connection, name)
            if revision != REVISION and file and read_only:
                connection = stack.enter_context(_engine(url_of(str(temporary_copy(file))), False).connect())
                _upgrade(connection, name, None)
            elif revision != REVISION:
                _upgrade(connection, name, file)
            with _turn(file if write else None), connection.execution_options(write=write).begin():
                yield connection
    except exc.IntegrityError:
        raise  # a fault of ours, not the user's
    except exc.DatabaseError as error:
        where = "path, its permissions and the free space" if file else "address, the server and your rights on it"
        raise StorageError(f"{name}: {str(error.orig).splitlines()[0].rstrip('.')}. Check the {where}.") from error


@contextmanager
def _turn(file: Path | None) -> Iterator[None]:
    """Queues this process's writers of a file. SQLite lets them poll ever more slowly, so that a few wait seconds."""
    if file is None:
        yield
        return
    lock = _WRITING.setdefault(file, threading.Lock())
    if not lock.acquire(timeout=_BUSY_SECONDS):
        raise StorageError(f"{file}: other work has kept the database locked for {_BUSY_SECONDS} seconds. Try again.")
    try:
        yield
    finally:
        lock.release()


@cache
def _engine(url: URL, read_only: bool) -> Engine:
    if file := file_of(url):
        # With no idle connection, SQLite folds its log into the one file whenever nothing is working on it.
        engine = create_engine(url, poolclass=NullPool)
        if read_only:
            event.listen(engine, "do_connect", lambda *_: open_to_read(file))
        event.listen(engine, "connect", _configure_sqlite)
        event.listen(engine, "begin", _begin_sqlite)
        return engine
    if url.get_backend_name() != "postgresql":
        raise StorageError("The database is a path, or a URL that starts with sqlite:/// or postgresql://.")
    try:
        engine = create_engine(
            url, pool_pre_ping=True, max_overflow=-1, connect_args={"connect_timeout": 10, "client_encoding": "utf8"}
        )
    except (exc.ArgumentError, ImportError) as error:
        raise StorageError("PostgreSQL needs its driver: pip install 'psycopg[binary]'") from error
    event.listen(engine, "connect", _require_utf8, insert=True)
    event.listen(engine, "begin", _begin_postgresql)
    return engine


def _require_utf8(driver: Any, record: Any) -> None:
    if (encoding := driver.info.parameter_status("server_encoding")) != "UTF8":
        name = driver.info.dbname
        driver.close()
        raise StorageError(
            f"The PostgreSQL database {name} is encoded in {encoding}, which cannot hold every paper's text. "
            "Make one in UTF-8: CREATE DATABASE sumscope ENCODING 'UTF8' TEMPLATE template0"
        )


def _begin_postgresql(connection: Connection) -> None:
    """As under SQLite: one writer at a time, and a reader sees one state throughout."""
    if connection.get_execution_options().get("write"):
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_WRITERS_LOCK})")
    else:
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")


def _configure_sqlite(driver: Any, record: Any) -> None:
    driver.isolation_level = None  # we say BEGIN ourselves
    driver.execute(f"PRAGMA busy_timeout = {_BUSY_SECONDS * 1000}")
    driver.execute("PRAGMA foreign_keys = ON")
    # It would index a true-or-false column, take that for selective, and then pair every label with every summary.
    driver.execute("PRAGMA automatic_index = OFF")
    if not driver.execute("PRAGMA page_count").fetchone()[0]:  # a new file: never touch somebody else's
        driver.execute("PRAGMA journal_mode = WAL")


def _begin_sqlite(connection: Connection) -> None:
    connection.exec_driver_sql("BEGIN IMMEDIATE" if connection.get_execution_options().get("write") else "BEGIN")


def _revision(connection: Connection, name: str) -> str | None:
    tables = inspect(connection).get_table_names()
    if not tables:
        return None
    if VERSION_TABLE not in tables:
        raise StorageError(f"{name}: this database is not Sumscope's. Give another with --db.")
    revision = connection.scalar(text(f"SELECT version_num FROM {VERSION_TABLE}"))
    if revision > REVISION:
        raise StorageError(f"{name}: a newer Sumscope wrote this database. Upgrade Sumscope to open it.")
    return revision


def _upgrade(connection: Connection, name: str, file: Path | None) -> None:
    """Migrates in one transaction, after backing `file` up."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    with migrating(connection):
        revision = _revision(connection, name)
        if revision == REVISION:  # another process was first
            return
        if revision and file:
            back_up(file, file.with_name(f"{file.stem}.before-{REVISION}{file.suffix}"))
        command.upgrade(config, "head")


def back_up(file: Path, target: Path) -> None:
    try:
        source = open_to_read(file) if is_read_only(file) else sqlite3.connect(file, timeout=_BUSY_SECONDS)
        with closing(source):
            copy_database(source, target)
    except (OSError, sqlite3.Error) as error:
        raise StorageError(
            f"{target}: no backup can be written here ({error}). Check the folder and its free space."
        ) from error
