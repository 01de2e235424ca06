"""Holds the arguments of the Python interface to their annotations, so that bad input is refused
with an `InputError` before any work is done."""

import functools
import inspect
import numbers
import os
import reprlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, ParamSpec, TypeVar, Union, get_args, get_origin

from gitblame_attrib.errors import InputError, describe_os_error

Given = ParamSpec("Given")
Result = TypeVar("Result")

_LONGEST_NAME = 4_096
_WORDS = {str: "a string", Path: "a path", bool: "True or False", int: "a whole number"}
_WORDS |= {float: "a number", NoneType: "None", bytes: "bytes"}
_UNFIT = object()


def checked(function: Callable[Given, Result]) -> Callable[Given, Result]:
    """The function with its arguments checked. A file that it can't use is bad input too."""

    @functools.wraps(function)
    def call(*args: Given.args, **kwargs: Given.kwargs) -> Result:
        signature, names = inspect.signature(function), {"Path": Path} | function.__globals__
        bound = signature.bind(*args, **kwargs)
        for name, value in bound.arguments.items():
            parameter = signature.parameters[name]
            hint = parameter.annotation
            hint = eval(hint, names) if isinstance(hint, str) else hint  # a postponed annotation
            if parameter.kind is parameter.VAR_POSITIONAL:
                remedy = f"; give each as an argument of its own: {function.__name__}(*{name})"
                bound.arguments[name] = tuple(_argument(name, each, hint, remedy) for each in value)
            elif hint is not parameter.empty:
                bound.arguments[name] = _argument(name, value, hint)
        try:
            return function(*bound.args, **bound.kwargs)
        except OSError as error:
            raise InputError(describe_os_error(error)) from error

    return call


def check_fields(instance: Any) -> None:
    """For the `__post_init__` of a frozen dataclass that users make."""
    for field in fields(instance):
        value = _converted(field.name, getattr(instance, field.name), field.type)
        object.__setattr__(instance, field.name, value)


def _argument(name: str, value: object, hint: Any, if_many: str = "") -> object:
    """Here a string is always a name: of a file, a revision, an account or a choice."""
    value = _converted(name, value, hint, if_many)
    for each in value if isinstance(value, list) else [value]:
        text = str(each) if isinstance(each, str | Path) else ""
        if ("\n" in text or "\0" in text or len(text) > _LONGEST_NAME) and not os.path.lexists(
            text
        ):
            remedy = "wrap code in api.Text(code)" if "Text" in str(hint) else "name a file"
            raise InputError(f"`{name}` takes a name, and got {reprlib.repr(text)}; {remedy}.")
    return value


def _converted(name: str, value: object, hint: Any, if_many: str = "") -> object:
    if (found := _as(name, value, hint)) is _UNFIT:
        remedy = if_many if isinstance(value, list | tuple | set) else ""
        raise InputError(
            f"`{name}` takes {_in_words(hint)}, and got {reprlib.repr(value)}{remedy}."
        )
    return found


def _as(name: str, value: Any, hint: Any) -> object:
    """The value as the annotation has it, or `_UNFIT`."""
    kind, inner = get_origin(hint) or hint, get_args(hint)
    if kind in (Union, UnionType):
        found = (_as(name, value, each) for each in inner)
        return next((each for each in found if each is not _UNFIT), _UNFIT)
    many = isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)
    if kind is Sequence:  # of which one item may stand alone
        items = [_as(name, each, inner[0]) for each in (value if many else [value])]
        return _UNFIT if any(each is _UNFIT for each in items) else items
    if kind is Iterable:
        if isinstance(value, Iterator):  # which must not be used up here
            return (_converted(name, each, inner[0]) for each in value)
        fits = many and all(_as(name, each, inner[0]) is not _UNFIT for each in value)
    elif kind is Path:
        return Path(value) if isinstance(value, os.PathLike) else _UNFIT
    elif kind in (int, float):
        number = numbers.Integral if kind is int else numbers.Real
        return kind(value) if isinstance(value, number) else _UNFIT
    elif kind is bool:
        return bool(value) if isinstance(value, numbers.Integral) else _UNFIT
    elif getattr(kind, "_is_protocol", False):
        fits = all(hasattr(value, member) for member in vars(kind) if not member.startswith("_"))
    else:
        fits = kind is Any or not isinstance(kind, type) or isinstance(value, kind)
    return value if fits else _UNFIT


def _in_words(hint: Any) -> str:
    kind, inner = get_origin(hint) or hint, get_args(hint)
    if kind in (Union, UnionType):
        return " or ".join(map(_in_words, inner))
    if kind is Sequence:
        return f"a list, each item {_in_words(inner[0])}"
    if kind is Iterable:
        return "the commits of a PyDriller traversal"
    return _WORDS.get(kind) or f"an object of the type {kind.__name__}"
