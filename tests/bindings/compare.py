"""Usage: compare.py PLAYED EVENTS DUMPS

Holds what a binding saw against `agro watch` and `agro dump --json`. PLAYED has a line for each tick, with its
"events" and "entities"; DUMPS has a null after each tick's entities.
"""
import json
import sys
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any


def plain(value: Any) -> Any:
    """Without what differs between languages: the case of words, and whether a number is in quotes."""
    if isinstance(value, bool):
        return str(value).lower()
    try:
        return Decimal(value or 0)
    except InvalidOperation:
        return value.lower().replace('_', '')


def compare(seen: Any, expected: Any, where: str) -> int:
    """Returns the number of values compared. The tools leave out fields that are not set."""
    if isinstance(expected, dict):
        fields = {plain(name): value for name, value in seen.items()}
        return sum(compare(fields[plain(name)], value, f'{where}.{name}') for name, value in expected.items())
    if isinstance(expected, list):
        assert len(seen) == len(expected), f'{where}: {seen} should be {expected}'
        return sum(compare(*pair, f'{where}[{index}]') for index, pair in enumerate(zip(seen, expected)))
    assert plain(seen) == plain(expected), f'{where}: {seen!r} should be {expected!r}'
    return 1


def read(path: str) -> list[Any]:
    return [json.loads(line, parse_float=Decimal) for line in Path(path).read_text(encoding='utf-8').splitlines()]


def read_events(path: str) -> list[dict[str, str]]:
    lines = map(str.split, Path(path).read_text(encoding='utf-8').splitlines())
    return [dict((field.split('=') for field in fields), time=time, kind=kind) for time, kind, *fields in lines]


def main(played_path: str, events_path: str, dumps_path: str) -> None:
    played = read(played_path)
    dumps: list[list[Any]] = [[]]
    for entity in read(dumps_path):
        if entity:
            dumps[-1].append(entity)
        else:
            dumps.append([])
    count = compare([event for tick in played for event in tick['events']], read_events(events_path), 'events')
    count += compare([tick['entities'] for tick in played], dumps[:-1], 'dumps')
    assert count > 5000, f'only {count} values were compared'


if __name__ == '__main__':
    main(*sys.argv[1:])
