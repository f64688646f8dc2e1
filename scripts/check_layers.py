#!/usr/bin/env python3
"""Usage: check_layers.py TABLE OBJECT_DIR FOLDER...

Checks the C code under each FOLDER against the table of allowed uses (see layers.ini), and for cycles. Includes come
from the sources, and calls from the symbols of OBJECT_DIR/PATH.o. Prints each fault, and exits with 1 if there is one.
"""
import configparser
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">]+)[">]', re.MULTILINE)
SOURCE_SUFFIXES = ('.c', '.cpp', '.h', '.def', '.inc')


class Layer(NamedTuple):
    uses: list[str]
    never: list[str]
    behind: list[str]


class Use(NamedTuple):
    user: str
    used: str
    symbol: str = ''  # empty for an include

    def __str__(self) -> str:
        if self.symbol:
            return f'{self.user} calls {self.symbol} of {self.used}'
        return f'{self.user} includes {self.used}'


def folder_of(path: str) -> str:
    return os.path.dirname(path)


def unit_of(path: str) -> str:
    """A .c and its .h are one unit."""
    return os.path.splitext(path)[0]


def routes_from(start: str, graph: Mapping[str, Iterable[str]]) -> dict[str, list[str]]:
    """A shortest route to each node that one or more steps reach. It holds both of its ends."""
    routes: dict[str, list[str]] = {}
    queue = [[start]]
    for route in queue:
        for node in graph.get(route[-1], ()):
            if node not in routes:
                routes[node] = route + [node]
                queue.append(routes[node])
    return routes


def read_table(path: str) -> dict[str, Layer]:
    parser = configparser.ConfigParser()
    parser.read_string(Path(path).read_text(encoding='utf-8'), path)
    table = {}
    for folder in parser.sections():
        for key in parser[folder].keys() - Layer._fields:
            sys.exit(f'{path}: [{folder}] has the unknown key {key}')
        table[folder] = Layer(*(parser[folder].get(key, '').split() for key in Layer._fields))
    return table


def table_faults(table: dict[str, Layer], sources: list[str]) -> Iterator[str]:
    for folder in sorted({folder_of(source) for source in sources} - table.keys()):
        yield f'the table lacks the folder {folder}'
    for folder, layer in table.items():
        yield from (f'[{folder}] uses {used}, which the table lacks' for used in layer.uses if used not in table)
        # Otherwise a rename would lift a ban unnoticed.
        yield from (f'[{folder}] names {path}, which does not exist'
                    for path in layer.never + layer.behind if not os.path.exists(path))


def find_includes(table: dict[str, Layer], sources: list[str]) -> Iterator[Use]:
    for source in sources:
        for name in INCLUDE.findall(Path(source).read_text(encoding='utf-8')):
            beside = os.path.normpath(os.path.join(folder_of(source), name))
            if os.path.isfile(beside):
                yield Use(source, beside)
            elif os.path.isfile(name) or folder_of(name) in table:  # a generated header is not in the tree
                yield Use(source, os.path.normpath(name))


def find_calls(table: dict[str, Layer], sources: list[str], object_dir: str) -> Iterator[Use]:
    source_of = {f'{object_dir}/{unit_of(source)}.o': source for source in sources if source.endswith(('.c', '.cpp'))}
    listing = subprocess.run(['nm', '--portability', '--print-file-name', '--extern-only', *source_of],
                             stdout=subprocess.PIPE, text=True, check=True).stdout
    definers: dict[str, list[str]] = {}
    wanted = []
    for line in listing.splitlines():
        path, _, rest = line.rpartition(': ')
        symbol, kind = rest.split()[:2]
        if kind == 'U':
            wanted.append((source_of[path], symbol))
        else:
            definers.setdefault(symbol, []).append(source_of[path])

    fronts = {(folder, word): header for folder, layer in table.items() for header in layer.behind
              if os.path.isfile(header) for word in re.findall(r'\w+', Path(header).read_text(encoding='utf-8'))}
    for user, symbol in wanted:
        if symbol not in definers:
            continue
        # Two programs may each define a name, and then the nearer is the one that is linked.
        used = max(definers[symbol], key=lambda definer: len(os.path.commonpath([user, definer])))
        if folder_of(used) != folder_of(user):
            used = fronts.get((folder_of(used), symbol), used)
        yield Use(user, used, symbol)


def layer_faults(table: dict[str, Layer], uses: list[Use]) -> Iterator[str]:
    graph = {folder: layer.uses for folder, layer in table.items()}
    allowed = {folder: {folder, *routes_from(folder, graph)} for folder in table}
    told = set()
    for use in uses:
        user, used = folder_of(use.user), folder_of(use.used)
        units = unit_of(use.user), unit_of(use.used)
        if user in table and used in table and used not in allowed[user] and units not in told:
            told.add(units)
            yield f'{user} may not use {used}: {use}'


def ban_faults(table: dict[str, Layer], uses: list[Use]) -> Iterator[str]:
    def is_under(path: str, banned: str) -> bool:
        return unit_of(path) == unit_of(banned) or path.startswith(banned + '/')

    includes: dict[str, list[str]] = {}
    for use in uses:
        if not use.symbol:
            includes.setdefault(use.user, []).append(use.used)
    for folder, layer in table.items():
        # One use of each outside file stands for all, or a widely included header would be told of many times.
        outward = {use.used: use for use in uses if folder_of(use.user) == folder != folder_of(use.used)}
        for use in outward.values():
            routes = [[use.used], *([] if use.symbol else routes_from(use.used, includes).values())]
            for banned in layer.never:
                route = next((route for route in routes if is_under(route[-1], banned)), None)
                if route:
                    yield f'{folder} may never use {banned}: ' + ', which includes '.join([str(use), *route[1:]])


def cycle_faults(what: str, node_of: Callable[[str], str], uses: list[Use]) -> Iterator[str]:
    graph: dict[str, dict[str, Use]] = {}
    for use in uses:
        if node_of(use.user) != node_of(use.used):
            graph.setdefault(node_of(use.user), {}).setdefault(node_of(use.used), use)
    told = set()
    for node in graph:
        cycle = routes_from(node, graph).get(node)
        if cycle and frozenset(cycle) not in told:
            told.add(frozenset(cycle))
            steps = ''.join(f'\n    {graph[user][used]}' for user, used in zip(cycle, cycle[1:]))
            yield f'a cycle of {what}: {" -> ".join(cycle)}{steps}'


def main() -> int:
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    table_path, object_dir, *roots = sys.argv[1:]
    table = read_table(table_path)
    sources = sorted(str(path) for root in roots for path in Path(root).rglob('*') if path.suffix in SOURCE_SUFFIXES)
    uses = [*find_includes(table, sources), *find_calls(table, sources, object_dir)]
    included = sorted({use.used for use in uses if not use.symbol})
    faults = [*table_faults(table, sources + included), *layer_faults(table, uses), *ban_faults(table, uses),
              *cycle_faults('folders', folder_of, uses), *cycle_faults('files', unit_of, uses)]
    for fault in faults:
        print(f'{table_path}: {fault}')
    return 1 if faults else 0


if __name__ == '__main__':
    sys.exit(main())
