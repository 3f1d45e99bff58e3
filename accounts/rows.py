"""Reads and writes model instances with plain SQL, for the few statements that every request runs.

`Model.objects.raw()` and `Model.save()` work out a model's columns and converters anew on each call, which takes
several times as long as the statement. Here that is done once for each model. No signals are sent.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import JSONField, Model
from django.db.models.base import ModelState
from django.db.models.expressions import Col

Instance = TypeVar("Instance", bound=Model)

PLAIN_TYPES = (str, int, bool)
"""The drivers of both databases take these as they are."""


class Converter(NamedTuple):
    """Turns what the database driver gives for one field into its Python value."""

    field_name: str
    column: Col
    convert: Callable[[Any, Col, Any], Any]


@cache
def columns_of(model: type[Model], table_alias: str = "") -> str:
    """Returns a model's columns as a list for a `SELECT`, in the order that `instance_from` expects."""
    prefix = f"{table_alias}." if table_alias else ""
    return ", ".join(f'{prefix}"{field.column}"' for field in model._meta.concrete_fields)


@cache
def _field_names(model: type[Model]) -> list[str]:
    return [field.attname for field in model._meta.concrete_fields]


@cache
def _converters(model: type[Model]) -> list[Converter]:
    converters = []
    for field in model._meta.concrete_fields:
        column = field.get_col(model._meta.db_table)
        for convert in connection.ops.get_db_converters(column) + column.get_db_converters(connection):
            converters.append(Converter(field.attname, column, convert))
    return converters


def instance_from(model: type[Instance], values: Sequence[object]) -> Instance:
    """Returns the instance for a row that has all of a model's columns."""
    fields = dict(zip(_field_names(model), values, strict=True))
    for field_name, column, convert in _converters(model):
        fields[field_name] = convert(fields[field_name], column, connection)

    # This is how Django restores a pickled instance. It skips `__init__`, which sets each field through a descriptor.
    instance = model.__new__(model)
    instance.__dict__.update(fields)
    instance._state = ModelState()
    instance._state.adding = False
    instance._state.db = DEFAULT_DB_ALIAS
    return instance


def select(model: type[Instance], sql: str, parameters: Sequence[object]) -> list[Instance]:
    """Runs a statement that returns `columns_of(model)`, and returns an instance for each row."""
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)  # type: ignore[arg-type]
        return [instance_from(model, row) for row in cursor.fetchall()]


@cache
def _insert_statement(model: type[Model]) -> str:
    columns = [f'"{field.column}"' for field in model._meta.concrete_fields if not field.primary_key]
    placeholders = ", ".join(["%s"] * len(columns))
    return f"INSERT INTO {model._meta.db_table} ({', '.join(columns)}) VALUES ({placeholders}) RETURNING id"


def insert(instance: Model) -> None:
    """Stores a new instance of a model whose `id` the database assigns."""
    database = connections[DEFAULT_DB_ALIAS]
    values = []
    for field in instance._meta.concrete_fields:
        if field.primary_key:
            continue
        value = getattr(instance, field.attname)
        if type(value) not in PLAIN_TYPES or isinstance(field, JSONField):
            value = field.get_db_prep_save(value, database)
        values.append(value)
    with database.cursor() as cursor:
        cursor.execute(_insert_statement(type(instance)), values)
        instance.pk = cursor.fetchone()[0]
    instance._state.adding = False
    instance._state.db = DEFAULT_DB_ALIAS
