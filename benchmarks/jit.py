"""Compile a baseline. Not cached: numba would miss changes in the kernels that it calls."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    return cast(Function, numba.njit(function))


def inlined(function: Function) -> Function:
    return cast(Function, numba.njit(function, inline="always"))
