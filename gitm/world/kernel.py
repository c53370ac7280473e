"""Compiles the loops over voxels."""

import inspect
from collections.abc import Callable
from typing import TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])
_SCALARS = {int: numba.int64, float: numba.float64}


def kernel(function: Function) -> Function:
    """Compile the function and keep the result on disk.

    Numba notices a change only in a kernel's own file. After changing a kernel or constant that another file's
    kernels use, delete the ``*.nbi`` files under ``__pycache__``.
    """
    types = tuple(_SCALARS.get(parameter.annotation) for parameter in inspect.signature(function).parameters.values())
    # Without a signature, Numba compiles a function anew for every constant that another kernel calls it with.
    signatures = [types] if all(kind is not None for kind in types) else None
    return cast(Function, numba.njit(signatures, cache=True, error_model="numpy")(function))
