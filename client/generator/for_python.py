"""The generated part of the Python package."""
import keyword
from collections.abc import Iterator

from c_source import Member
from model import COLUMNS, Argument, Command, Field, Model, pascal, short

NOTE = '"""Generated from agro.h and the tables of common/model. Do not edit."""'
C_TYPES = {'void': 'None', 'char*': 'c.c_char_p', 'unsigned': 'c.c_uint', 'size_t': 'c.c_size_t'}
# For each unit: its type, and how to get it from {0}, the value in C.
UNITS = {
    'ID': ('int', '{0}'),
    'WHOLE': ('int', '{0}'),
    'HUNDREDTHS': ('float', '{0} / 100'),
    'DISTANCE': ('float', 'values.distance({0})'),
    'MULTIPLIER': ('float', '{0} / 1000'),
    'SECONDS': ('float', '{0} / 1e6'),
    'TICK': ('float', '{0} * world.tick_us / 1e6'),
    'TICK_IF_SET': ('float | None', '{0} * world.tick_us / 1e6 or None'),
    'FLAG': ('bool', 'bool({0})'),
    'NAME': ('str', 'values.decoded({0})'),
    'ABILITY': ('str', 'values.ability(world, {0})'),
}


def safe(name: str) -> str:
    return name + '_' if keyword.iskeyword(name) else name


def c_type(name: str, model: Model) -> str:
    if name in C_TYPES:
        return C_TYPES[name]
    if name == 'agro_client_t*':
        return 'c.c_void_p'
    if name.endswith('*'):
        return f'c.POINTER({c_type(name[:-1], model)})'
    if name.startswith('agro_'):
        return 'c.c_uint32' if short(name) in model.enums else pascal(short(name))
    return 'c.c_' + name.removesuffix('_t')


def native(model: Model) -> Iterator[str]:
    def member_type(member: Member) -> str:
        return c_type(member.type, model) + (f' * {member.length}' if member.length else '')

    yield f'{NOTE}\nimport ctypes as c\nfrom typing import Any\n'
    yield f'USUAL_EVENTS = {model.usual_events:#x}'
    yield from (f'{name} = {value}' for name, value in model.limits.items())
    for name, members in model.structs.items():
        yield f'\n\nclass {pascal(name)}(c.Structure):\n    _fields_ = ['
        yield from (f'        ({member.name!r}, {member_type(member)}),' for member in members)
        yield '    ]'
    yield '\n\nFUNCTIONS: dict[str, tuple[Any, list[Any]]] = {'
    for function in model.functions:
        parameters = ', '.join(c_type(parameter.type, model) for parameter in function.parameters)
        yield f'    {function.name!r}: ({c_type(function.result, model)}, [{parameters}]),'
    yield '}'


def field_type(field: Field) -> str:
    one = pascal(field.of) or UNITS[field.unit][0]
    return f'list[{one}]' if field.count else one


def field_value(field: Field) -> str:
    def converted(raw: str) -> str:
        if field.unit == 'ENUM':
            return f'values.word({field.of.upper()}_WORDS, {raw})'
        if field.unit == 'RECORD':
            return f'read_{field.of}({raw}{"[0]" if field.indirect else ""}, world)'
        return UNITS[field.unit][1].format(f'values.{field.cast}({raw})' if field.cast else raw)

    if field.count:
        return f'[{converted("item")} for item in raw.{field.member}[:raw.{field.count}]]'
    return converted(f'raw.{field.member}')


def record_class(name: str, fields: list[Field], first: str = '') -> str:
    members = ''.join(f'\n    {safe(field.name)}: {field_type(field)}' for field in fields)
    return f'\n\n@dataclass(slots=True)\nclass {name}:{first}{members}'


def types(model: Model) -> Iterator[str]:
    events = [f'{pascal(event.name)}Event' for event in model.events]
    yield f'{NOTE}\nfrom dataclasses import dataclass\nfrom typing import Any, Callable, Literal, Union\n'
    yield 'from . import _values as values\n'
    yield f'__all__ = {[*map(pascal, [*model.enums, *model.records]), *events, "WorldEvent"]}\n'
    for enum in model.enums.values():
        yield f'{pascal(enum.name)} = Literal{enum.words}'
        yield f'{enum.name.upper()}_WORDS: tuple[{pascal(enum.name)}, ...] = {tuple(enum.words)}'
    for name, fields in model.records.items():
        yield record_class(pascal(name), fields)
        yield f'\n\ndef read_{name}(raw: Any, world: Any) -> {pascal(name)}:\n    return {pascal(name)}('
        yield from (f'        {field_value(field)},' for field in fields)
        yield '    )'
    for name, event in zip(events, model.events):
        yield record_class(name, event.fields, f'\n    kind: Literal[{event.name!r}]\n    time: float')
    yield f'\n\nWorldEvent = Union[{", ".join(events)}]'
    yield 'EVENT_READERS: dict[int, Callable[[Any, Any, float], WorldEvent]] = {'
    for name, event in zip(events, model.events):
        arguments = ', '.join(map(field_value, event.fields))
        yield f'    {event.number}: lambda raw, world, time: {name}({event.name!r}, time, {arguments}),'
    yield '}'


def parameter(argument: Argument) -> str:
    value = argument.value
    type_name = {'ID': 'int', 'ID_OR_ALL': "int | Literal['all']", 'FLAG': 'bool', 'NAME': 'str',
                 'NUMBER': 'int' if value.scale == 1 else 'float'}.get(value.type, f'types.{pascal(value.enum)}')
    optional = not argument.required or value.type == 'SCOPE'
    return f'{safe(argument.name)}: {type_name}{" | None = None" if optional else ""}'


def checked(argument: Argument, command: Command, model: Model) -> str:
    value, name = argument.value, safe(argument.name)
    words = f'types.{value.enum.upper()}_WORDS'
    if value.type == 'SCOPE':
        options = ', '.join(f'{one.name}={one.name}' for one in command.scope_options(model.enums[value.enum]))
        return f'values.scope({name}, {words}, {options})'
    function, limits = {
        'ID': ('key', f', {value.least}'),
        'ID_OR_ALL': ('key_or_all', ''),
        'NUMBER': ('number', f', {value.scale}, {value.least}, {value.most}'),
        'CHOICE': ('choice', f', {words}'),
        'FLAG': ('flag', ''),
        'NAME': ('text', ''),
    }[value.type]
    check = f'values.{function}({name!r}, {name}{limits})'
    return check if argument.required else f'{0 if argument.column else None} if {name} is None else {check}'


def commands(model: Model) -> Iterator[str]:
    yield f'{NOTE}\nfrom typing import Literal\n\nfrom . import _types as types, _values as values'
    yield 'from ._link import Link\n\n\nclass Commands:\n    _link: Link'
    for command in model.commands:
        required = [parameter(argument) for argument in command.arguments if argument.required]
        optional = [parameter(argument) for argument in command.arguments if not argument.required]
        columns = {one.column: checked(one, command, model) for one in command.arguments if one.column}
        yield f'\n    def {safe(command.name)}({", ".join(["self", *required, *["*"] * bool(optional), *optional])})' \
              f' -> None:\n        """{command.help}"""\n        self._link.add(\n            {command.op},'
        yield from (f'            {columns.get(column, 0)},' for column in COLUMNS)
        yield from (f'            ({one.option}, {checked(one, command, model)}),'
                    for one in command.arguments if one.option)
        yield '        )'


def generate(model: Model) -> dict[str, Iterator[str]]:
    return {'agro/_native.py': native(model), 'agro/_types.py': types(model), 'agro/_commands.py': commands(model)}
