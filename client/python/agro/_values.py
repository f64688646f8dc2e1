"""Between Python's values and libagro's. Each check names the argument that it turns down."""
import math
import numbers
import operator
import os
from typing import Any, TypeVar, cast

KEY_MAX = 2**64 - 1
Word = TypeVar('Word', bound=str)


def key(name: str, value: Any, least: int = 0) -> int:
    # A float cannot be trusted to hold the id that was meant.
    if type(value) is not int and (isinstance(value, bool) or not hasattr(value, '__index__')):
        raise TypeError(f'{name} must be an int, not {value!r}')
    if not least <= value <= KEY_MAX:
        raise ValueError(f'{name} must be from {least} to {KEY_MAX}, not {value!r}')
    return operator.index(value)


def key_or_all(name: str, value: Any) -> int:
    return 0 if value == 'all' else key(name, value, 1)


def number(name: str, value: Any, scale: int, least: int, most: int) -> int:
    """In steps of 1/scale, to the nearest. `least` and `most` are in those steps."""
    if type(value) not in (int, float):
        if isinstance(value, bool) or not isinstance(value, numbers.Real):
            raise TypeError(f'{name} must be a number, not {value!r}')
        value = int(value) if isinstance(value, numbers.Integral) else float(value)
    steps = value * scale
    if not least <= steps <= most:
        raise ValueError(f'{name} must be from {least // scale} to {most // scale}, not {value!r}')
    whole: int = math.floor(steps)
    if scale == 1 and whole != steps:
        raise ValueError(f'{name} must be a whole number, not {value!r}')
    return whole + 1 if steps - whole >= 0.5 else whole


def milliseconds(name: str, seconds: float | None) -> int:
    """None is no limit, which is -1."""
    return -1 if seconds is None else number(name, seconds, 1000, 0, 2_000_000_000)


def choice(name: str, value: Any, words: tuple[str, ...]) -> int:
    if value not in words:
        raise ValueError(f'{name} must be one of {", ".join(words)}, not {value!r}')
    return words.index(value)


def scope(value: Any, words: tuple[str, ...], **options: Any) -> int:
    """A scope is a plain word, or the one option that is given."""
    given = [name for name, option in options.items() if option is not None]
    if value is None and len(given) == 1:
        return words.index(given[0])
    if value in words and given == ([value] if value in options else []):
        return words.index(value)
    ways = ', '.join(f'{word}=' if word in options else repr(word) for word in words)
    raise ValueError(f'the scope must be just one of {ways}')


def flag(name: str, value: Any) -> int:
    if value not in (False, True):
        raise TypeError(f'{name} must be True or False, not {value!r}')
    return int(value)


def text(name: str, value: Any) -> bytes:
    if not isinstance(value, str):
        raise TypeError(f'{name} must be a str, not {value!r}')
    if '\0' in value:
        raise ValueError(f'{name} must not hold a NUL')
    return value.encode(errors='surrogateescape')


def text_or_none(name: str, value: Any) -> bytes | None:
    return None if value is None else text(name, os.fspath(value) if isinstance(value, os.PathLike) else value)


def decoded(raw: bytes | None) -> str:
    return (raw or b'').decode(errors='replace')


def word(words: tuple[Word, ...], index: int) -> Word:
    return words[index] if index < len(words) else cast(Word, 'unknown')


def ability(world: Any, index: int) -> str:
    return decoded(world.abilities[index]) if index < world.ability_count else 'unknown'


def distance(hundredths: int) -> float:
    return math.inf if hundredths == KEY_MAX else hundredths / 100


def signed(raw: int) -> int:
    return raw - (raw >> 63 << 64)


def unsigned(raw: int) -> int:
    return raw & KEY_MAX
