"""The generated part of the C# project."""
from collections.abc import Iterator

from c_source import Member
from model import COLUMNS, Argument, Command, Field, Model, camel, pascal, short

NOTE = '''// Generated from agro.h and the tables of common/model. Do not edit.
#pragma warning disable 649 // libagro fills the structs in
using System;
using System.Runtime.InteropServices;

namespace Agro
{'''
# Only types that need no marshalling, so that libagro's memory can be read where it lies.
C_TYPES = {'void': 'void', 'bool': 'byte', 'char': 'byte', 'int': 'int', 'unsigned': 'uint', 'size_t': 'UIntPtr',
           'uint8_t': 'byte', 'uint16_t': 'ushort', 'int32_t': 'int', 'uint32_t': 'uint', 'int64_t': 'long',
           'uint64_t': 'ulong', 'agro_client_t*': 'IntPtr'}
# For each unit: its type, and how to get it from {0}, the value in C.
UNITS = {
    'ID': ('ulong', '{0}'),
    'WHOLE': ('long', '(long){0}'),
    'HUNDREDTHS': ('double', '{0} / 100.0'),
    'DISTANCE': ('double', 'Values.Distance({0})'),
    'MULTIPLIER': ('double', '{0} / 1000.0'),
    'SECONDS': ('double', '{0} / 1e6'),
    'TICK': ('double', '{0} * (double)world->tick_us / 1e6'),
    'TICK_IF_SET': ('double?', '{0} == 0 ? (double?)null : {0} * (double)world->tick_us / 1e6'),
    'FLAG': ('bool', '{0} != 0'),
    'NAME': ('string', 'Values.Decoded({0})'),
    'ABILITY': ('string', '(string)attached'),
}
# What the library itself reports, numbered beyond any event.
NOTICES = ('connected', 'disconnected', 'gap', 'new_world', 'ack', 'mirror')
FIRST_NOTICE = 1000


def c_type(name: str, model: Model) -> str:
    if name in C_TYPES:
        return C_TYPES[name]
    if name.endswith('*'):
        return c_type(name[:-1], model) + '*'
    return ('Agro.' if short(name) in model.enums else 'Native.') + pascal(short(name))


def native(model: Model) -> Iterator[str]:
    def declaration(member: Member) -> str:
        plain = f'{c_type(member.type, model)} @{member.name}'
        return f'fixed {plain}[{member.length}]' if member.length else plain

    yield f'{NOTE}\ninternal static unsafe class Native\n{{'
    yield f'    public const ulong UsualEvents = {model.usual_events:#x};'
    yield from (f'    public const long {pascal(name)} = {value};' for name, value in model.limits.items())
    names = ', '.join(f'"{function.name}"' for function in model.functions)
    yield f'    public static readonly string[] Functions = {{ {names} }};'
    for name, members in model.structs.items():
        yield f'\n    [StructLayout(LayoutKind.Sequential)]\n    public struct {pascal(name)}\n    {{'
        yield from (f'        public {declaration(member)};' for member in members)
        yield '    }'
    for function in model.functions:
        yield '\n    [DllImport(Library.Soname)]'
        yield f'    public static extern {c_type(function.result, model)} {function.name}(' \
              f'{", ".join(map(declaration, function.parameters))});'
    yield '}\n}'


def field_type(field: Field) -> str:
    return (f'Agro.{pascal(field.of)}' if field.of else UNITS[field.unit][0]) + '[]' * bool(field.count)


def converted(field: Field, raw: str) -> str:
    if field.unit == 'ENUM':
        return f'(Agro.{pascal(field.of)}){raw}'
    if field.unit == 'RECORD':
        return f'new Agro.{pascal(field.of)}({"" if field.indirect else "&"}{raw}, world)'
    cast = {'': '', 'signed': '(long)', 'unsigned': '(ulong)'}[field.cast]
    return UNITS[field.unit][1].format(cast + raw)


def record(name: str, fields: list[Field]) -> Iterator[str]:
    # A game reads the mirror in every frame, which should leave no garbage but the names.
    yield f'\npublic {"struct" if name == "mirrored" else "sealed class"} {pascal(name)}\n{{'
    yield from (f'    public {field_type(field)} {pascal(field.name)} {{ get; }}' for field in fields)
    yield f'\n    internal unsafe {pascal(name)}(Native.{pascal(name)}* raw, Native.World* world)\n    {{'
    for field in fields:
        target, raw = pascal(field.name), f'raw->@{field.member}'
        if field.count:
            yield f'        {target} = new {field_type(field)[:-2]}[(int)raw->{field.count}];'
            yield f'        for (int i = 0; i < {target}.Length; i++)'
            yield f'            {target}[i] = {converted(field, raw + "[i]")};'
        else:
            yield f'        {target} = {converted(field, raw)};'
    yield '    }\n}'


def event_properties(model: Model) -> Iterator[str]:
    kinds: dict[Field, list[str]] = {}
    for event in model.events:
        for field in event.fields:
            kinds.setdefault(field, []).append(f'Kind == EventKind.{pascal(event.name)}')
    yield '\npublic partial struct Event\n{'
    for field, tests in kinds.items():
        value = converted(field, f'raw.@{field.member}')
        if field.name != 'id':
            value = f'{" || ".join(tests)} ? {value} : default({field_type(field)})'
        yield f'    public {field_type(field)} {pascal(field.name)} => {value};'
        if field.unit == 'ABILITY':
            yield f'    private long AbilityNumber => {" || ".join(tests)} ? (long)raw.@{field.member} : -1;'
    yield '}'


def types(model: Model) -> Iterator[str]:
    yield NOTE
    for enum in model.enums.values():
        members = [pascal(word) for word in enum.words]
        if enum.name == 'event_kind':
            members += [f'{pascal(word)} = {number}' for number, word in enumerate(NOTICES, FIRST_NOTICE)]
        access = 'internal' if enum.name in ('message_type', 'option') else 'public'
        yield f'{access} enum {pascal(enum.name)} {{ {", ".join(members)} }}'
    for name, fields in model.records.items():
        yield from record(name, fields)
    yield from event_properties(model)
    yield '}'


def parameter(argument: Argument) -> str:
    value = argument.value
    type_name = {'ID': 'ulong', 'ID_OR_ALL': 'IdOrAll', 'FLAG': 'bool', 'NAME': 'string',
                 'NUMBER': 'long' if value.scale == 1 else 'double'}.get(value.type, f'Agro.{pascal(value.enum)}')
    if argument.required and value.type != 'SCOPE':
        return f'{type_name} @{camel(argument.name)}'
    return f'{type_name}{"" if value.type == "NAME" else "?"} @{camel(argument.name)} = null'


def checked(argument: Argument, command: Command, model: Model) -> str:
    value, name = argument.value, camel(argument.name)
    if value.type == 'SCOPE':
        options = (f'@{camel(one.name)} != null, Agro.{pascal(value.enum)}.{pascal(one.name)}'
                   for one in command.scope_options(model.enums[value.enum]))
        return f'Values.Scope(@{name}, {", ".join(f"Tuple.Create({option})" for option in options)})'
    given = f'@{name}' if argument.required or value.type == 'NAME' else f'@{name}.Value'
    limits = f'{value.least}, {value.most}'
    check = {
        'ID': f'Values.Key("{name}", {given}, {value.least})',
        'ID_OR_ALL': f'{given}.Checked("{name}")',
        'NUMBER': f'Values.Whole("{name}", {given}, {limits})' if value.scale == 1 else
                  f'Values.Number("{name}", {given}, {value.scale}, {limits})',
        'CHOICE': f'Values.Choice("{name}", (int){given}, {len(model.enums[value.enum].words) if value.enum else 0})',
        'FLAG': f'({given} ? 1 : 0)',
        'NAME': f'Values.Text("{name}", {given})',
    }[value.type]
    absent = '0' if argument.column else 'null' if value.type == 'NAME' else '(long?)null'
    return check if argument.required else f'@{name} == null ? {absent} : {check}'


def commands(model: Model) -> Iterator[str]:
    yield f'{NOTE}\npublic sealed partial class World\n{{'
    for command in model.commands:
        yield f'    /// <summary>{command.help}</summary>'
        yield f'    public void {pascal(command.name)}({", ".join(map(parameter, command.arguments))})\n    {{'
        for argument in command.arguments:
            yield f'        var _{argument.name} = {checked(argument, command, model)};'
        columns = {argument.column: f'_{argument.name}' for argument in command.arguments if argument.column}
        yield f'        link.Add(Op.{pascal(model.enums["op"].words[command.op])}, ' \
              f'{", ".join(columns.get(column, "0") for column in COLUMNS)});'
        yield from (f'        link.With(Option.{pascal(model.enums["option"].words[one.option])}, _{one.name});'
                    for one in command.arguments if one.option)
        yield '    }\n'
    yield '}\n}'


def generate(model: Model) -> dict[str, Iterator[str]]:
    return {'Native.g.cs': native(model), 'Types.g.cs': types(model), 'Commands.g.cs': commands(model)}
