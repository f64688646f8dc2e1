"""Reads agro.h, and the tables of common/model through the C compiler."""
import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TABLE_HEADERS = ('common/model/command_table.h', 'common/model/event_table.h', 'common/model/entity_fields.h')
COMPILER = shlex.split(os.environ.get('CC') or 'cc')
DECLARATOR = re.compile(r'(.*?)(\w+)(?:\[(\d+)\])?')


@dataclass(frozen=True)
class Member:
    """Of a struct, or a function's parameter. A union counts as its first member, with the others as aliases."""
    name: str
    type: str  # without const or spaces, such as 'char**'
    length: int = 0  # of an array
    aliases: tuple['Member', ...] = ()


@dataclass(frozen=True)
class Function:
    name: str
    result: str
    parameters: list[Member]


@dataclass(frozen=True)
class Header:
    enums: dict[str, list[str]]
    structs: dict[str, list[Member]]
    functions: list[Function]


def bare(c_type: str) -> str:
    return re.sub(r'\bconst\b|\s', '', c_type)


def declared(declaration: str) -> list[Member]:
    """The members of a declaration such as 'const int32_t *x, *y'."""
    members: list[Member] = []
    for part in declaration.split(','):
        match = DECLARATOR.fullmatch(' '.join(part.split()))
        if not match:
            raise SystemExit(f'agro.h: cannot read the declaration "{declaration.strip()}"')
        base = members[0].type.rstrip('*') if members else ''
        members.append(Member(match[2], base + bare(match[1]), int(match[3] or 0)))
    return members


def members_of(body: str) -> list[Member]:
    members = []
    for union, plain in re.findall(r'\s*(?:union\s*\{(.*?)\}|([^;]+));', body, re.DOTALL):
        if union:
            first, *others = members_of(union)
            members.append(Member(first.name, first.type, aliases=tuple(others)))
        else:
            members += declared(plain)
    return members


def read_header() -> Header:
    text = re.sub(r'/\*.*?\*/', '', (ROOT / 'client/agro.h').read_text(encoding='utf-8'), flags=re.DOTALL)
    enums = re.findall(r'typedef enum AGRO_WIDE \{(.*?)\} (\w+);', text, re.DOTALL)
    structs = re.findall(r'^typedef struct \{(.*?)^\} (\w+);', text, re.DOTALL | re.MULTILINE)
    functions = re.findall(r'^(\w[\w ]*[ *])(agro_\w+)\(([^)]*)\);', text, re.MULTILINE)
    return Header({name: re.findall(r'AGRO_\w+', body) for body, name in enums},
                  {name: members_of(body) for body, name in structs},
                  [Function(name, bare(result), [declared(one)[0] for one in parameters.split(',') if one != 'void'])
                   for result, name, parameters in functions])


def cells(text: str) -> list[str]:
    """Splits at the commas that are outside brackets and strings."""
    parts, depth = [''], 0
    for token in re.findall(r'"(?:\\.|[^"\\])*"|.', text):
        depth += (token == '(') - (token == ')')
        if token == ',' and depth == 0:
            parts.append('')
        else:
            parts[-1] += token
    return [part.strip() for part in parts if part.strip()]


def call(text: str) -> tuple[str, list[str]]:
    """'A(b, c)' as ('A', ['b', 'c']). A list in brackets has no name."""
    name, _, rest = text.partition('(')
    return name.strip(), cells(rest.rstrip()[:-1])


def table(name: str, row_macros: str = 'ROW') -> list[list[str]]:
    """The cells of each row. `row_macros` are the table's arguments: ROW to keep a kind of row, and SKIP_ROW."""
    headers = ''.join((ROOT / path).read_text(encoding='utf-8') for path in TABLE_HEADERS)
    source = re.sub(r'^#include.*', '', headers, flags=re.MULTILINE) + f'\nTHE_TABLE {name}({row_macros})\n'
    output = subprocess.run([*COMPILER, '-E', '-P', '-x', 'c', '-'], input=source, stdout=subprocess.PIPE,
                            encoding='utf-8', check=True).stdout
    rows = re.split(r'\bROW(?=\()', ' '.join(output.partition('THE_TABLE')[2].split()))[1:]
    return [call(row)[1] for row in rows]


def evaluate(expressions: Iterable[str]) -> dict[str, int]:
    """The values of C's constant expressions over agro.h and units.h."""
    wanted = sorted(set(expressions))
    prints = ''.join(f'printf("%lld\\n", (long long)({expression}));\n' for expression in wanted)
    source = f'#include "client/agro.h"\n#include "common/base/units.h"\n#include <stdio.h>\nint main() {{{prints}}}'
    with tempfile.TemporaryDirectory() as folder:
        program = f'{folder}/values'
        subprocess.run([*COMPILER, f'-I{ROOT}', '-x', 'c', '-', '-o', program], input=source, encoding='utf-8',
                       check=True)
        return dict(zip(wanted, map(int, subprocess.check_output([program]).split())))
