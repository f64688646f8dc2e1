"""Finds and loads libagro."""
import ctypes
import functools
import shutil
from pathlib import Path

from ._errors import Error
from ._native import FUNCTIONS

SONAME = 'libagro.so.1'


def _path() -> str:
    """The one installed with the `agro` on PATH comes first, since the loader does not look under a home folder."""
    program = shutil.which('agro')
    beside = Path(program).resolve().parent.parent / 'lib' / SONAME if program else None
    return str(beside) if beside and beside.exists() else SONAME


@functools.cache
def load() -> ctypes.CDLL:
    try:
        library = ctypes.CDLL(_path())
        for name, (result, parameters) in FUNCTIONS.items():
            function = getattr(library, name)
            function.restype, function.argtypes = result, parameters
    except (OSError, AttributeError) as cause:
        raise Error(f'libagro is not installed, or is older than this package: {cause}', 'system') from None
    return library
