"""The generated part of the npm package. Its types are JSDoc, from which tsc writes the declarations."""
from collections.abc import Iterator

from c_source import Member
from model import COLUMNS, Argument, Command, Field, Model, camel, pascal, short

NOTE = "// Generated from agro.h and the tables of common/model. Do not edit.\n'use strict';"
# For each unit: its type, and how to get it from {0}, the value in C.
UNITS = {
    'ID': ('bigint', 'BigInt({0})'),
    'WHOLE': ('number', 'Number({0})'),
    'HUNDREDTHS': ('number', 'Number({0}) / 100'),
    'DISTANCE': ('number', 'values.distance({0})'),
    'MULTIPLIER': ('number', 'Number({0}) / 1000'),
    'SECONDS': ('number', 'Number({0}) / 1e6'),
    'TICK': ('number', 'Number({0}) * Number(world.tick_us) / 1e6'),
    'TICK_IF_SET': ('number | null', 'Number({0}) * Number(world.tick_us) / 1e6 || null'),
    'FLAG': ('boolean', 'Boolean({0})'),
    'NAME': ('string', "{0} || ''"),
    'ABILITY': ('string', 'memory.ability(world, Number({0}))'),
}


def c_type(name: str, model: Model) -> str:
    if name == 'char*':
        return 'str'
    if name.endswith('*'):
        return 'void *'
    return 'uint32_t' if short(name) in model.enums else 'unsigned int' if name == 'unsigned' else name


def native(model: Model) -> Iterator[str]:
    def member_type(member: Member) -> str:
        one = repr(c_type(member.type, model))
        return f'koffi.array({one}, {member.length})' if member.length else one

    yield f"{NOTE}\nconst koffi = require('koffi');\n"
    yield f'exports.USUAL_EVENTS = {model.usual_events:#x}n;'
    yield from (f'exports.{name} = {value};' for name, value in model.limits.items())
    yield '\n/** @type {Record<string, any>} */\nexports.structs = {'
    for name, members in model.structs.items():
        yield f'  {name}: koffi.struct({{ {", ".join(f"{one.name}: {member_type(one)}" for one in members)} }}),'
    yield '};\n\n/** @type {Record<string, [string, string[]]>} */\nexports.functions = {'
    for function in model.functions:
        parameters = [c_type(parameter.type, model) for parameter in function.parameters]
        yield f'  {function.name}: [{c_type(function.result, model)!r}, {parameters}],'
    yield '};'


def field_type(field: Field) -> str:
    return (pascal(field.of) or UNITS[field.unit][0]) + '[]' * bool(field.count)


def field_value(field: Field) -> str:
    def converted(raw: str) -> str:
        if field.unit == 'ENUM':
            return f'values.word(words.{field.of}, {raw})'
        if field.unit == 'RECORD':
            return f'read{pascal(field.of)}({raw}, world)'
        return UNITS[field.unit][1].format(f'values.{field.cast}({raw})' if field.cast else raw)

    if not field.count:
        return converted(f'raw.{field.member}')
    item = f'structs.{field.of}' if field.of else "'uint64_t'"
    reader = 'pointedTo' if field.indirect else 'array'
    return f'memory.{reader}(raw.{field.member}, {item}, raw.{field.count}).map((item) => {converted("item")})'


def typedef(name: str, fields: list[Field], *first: str) -> str:
    members = ', '.join([*first, *(f'{camel(field.name)}: {field_type(field)}' for field in fields)])
    return f'/** @typedef {{{{ {members} }}}} {name} */'


def properties(fields: list[Field]) -> str:
    return ', '.join(f'{camel(field.name)}: {field_value(field)}' for field in fields)


def types(model: Model) -> Iterator[str]:
    yield f"{NOTE}\nconst memory = require('./memory');\nconst {{ structs }} = require('./native');"
    yield "const values = require('./values');\n"
    for enum in model.enums.values():
        yield f'/** @typedef {{{" | ".join(map(repr, enum.words))}}} {pascal(enum.name)} */'
    yield '\nconst words = {'
    for enum in model.enums.values():
        yield f'  /** @type {{{pascal(enum.name)}[]}} */\n  {enum.name}: {enum.words},'
    yield '};'
    for name, fields in model.records.items():
        yield f'\n{typedef(pascal(name), fields)}\n/** @type {{(raw: any, world: any) => {pascal(name)}}} */'
        yield f'const read{pascal(name)} = (raw, world) => ({{ {properties(fields)} }});'
    yield ''
    for event in model.events:
        yield typedef(f'{pascal(event.name)}Event', event.fields, f'kind: {event.name!r}', 'time: number')
    yield f'/** @typedef {{{" | ".join(f"{pascal(event.name)}Event" for event in model.events)}}} WorldEvent */\n'
    yield '/** @type {Record<number, (raw: any, world: any, time: number) => WorldEvent>} */\nconst eventReaders = {'
    for event in model.events:
        yield f'  {event.number}: (raw, world, time) => ({{ kind: {event.name!r}, time, {properties(event.fields)} }}),'
    yield f'}};\n\nmodule.exports = {{ words, eventReaders, {", ".join(f"read{pascal(n)}" for n in model.records)} }};'


def argument_type(argument: Argument) -> str:
    return {'ID': 'bigint | number', 'ID_OR_ALL': "bigint | number | 'all'", 'FLAG': 'boolean', 'NAME': 'string',
            'NUMBER': 'number'}.get(argument.value.type, f'types.{pascal(argument.value.enum)}')


def checked(argument: Argument) -> str:
    value, name = argument.value, camel(argument.name)
    words = f'types.words.{value.enum}'
    if value.type == 'SCOPE':
        return f'values.scope({name}, {words})'
    function, limits = {
        'ID': ('key', f', {value.least}n'),
        'ID_OR_ALL': ('keyOrAll', ''),
        'NUMBER': ('number', f', {value.scale}, {value.least}, {value.most}'),
        'CHOICE': ('choice', f', {words}'),
        'FLAG': ('flag', ''),
        'NAME': ('text', ''),
    }[value.type]
    if argument.required:
        return f'values.{function}({name!r}, {name}{limits})'
    absent = 0 if argument.column else 'undefined'
    return f'options.{name} === undefined ? {absent} : values.{function}({name!r}, options.{name}{limits})'


def method(command: Command, model: Model) -> Iterator[str]:
    required = [argument for argument in command.arguments if argument.required]
    optional = {camel(one.name): argument_type(one) for one in command.arguments if not one.required}
    names = [camel(argument.name) for argument in required]
    yield f'\n  /**\n   * {command.help}'
    if required[0].value.type == 'SCOPE':
        # Its options are the other scopes, as in clear({ instance: 5 }).
        plain = [repr(word) for word in model.enums[required[0].value.enum].words if word not in optional]
        ways = ' | '.join(plain + [f'{{ {name}: {type_name} }}' for name, type_name in optional.items()])
        yield f'   * @param {{{ways}}} scope\n   */\n  {camel(command.name)}(scope) {{'
        yield f'    const options = values.scopeOptions(scope, {list(optional)});'
    else:
        yield from (f'   * @param {{{argument_type(one)}}} {name}' for name, one in zip(names, required))
        if optional:
            yield f'   * @param {{{{ {", ".join(f"{name}?: {kind}" for name, kind in optional.items())} }}}} [options]'
        yield f'   */\n  {camel(command.name)}({", ".join(names + ["options = {}"] * bool(optional))}) {{'
        if optional:
            yield f'    values.options(options, {list(optional)});'
    columns = {argument.column: checked(argument) for argument in command.arguments if argument.column}
    yield f'    this._link.add(\n      {command.op},'
    yield from (f'      {columns.get(column, 0)},' for column in COLUMNS)
    yield from (f'      [{argument.option}, {checked(argument)}],' for argument in command.arguments if argument.option)
    yield '    );\n  }'


def commands(model: Model) -> Iterator[str]:
    yield f"{NOTE}\nconst {{ EventEmitter }} = require('events');\nconst types = require('./types');"
    yield "const values = require('./values');\n\nclass Commands extends EventEmitter {"
    yield "  /** @param {import('./link').Link} link */\n  constructor(link) {\n    super();"
    yield '    /** @protected */\n    this._link = link;\n  }'
    for command in model.commands:
        yield from method(command, model)
    yield '}\n\nmodule.exports = { Commands };'


def index(model: Model) -> Iterator[str]:
    yield f"{NOTE}\nconst {{ AgroError }} = require('./errors');\nconst {{ connect, launch }} = require('./open');"
    yield "const { World } = require('./world');\n"
    exported = {
        'types': [*map(pascal, [*model.enums, *model.records]), *(f'{pascal(one.name)}Event' for one in model.events)],
        'link': ['Event'],
        'values': ['Area'],
        'open': ['ConnectOptions', 'LaunchOptions'],
    }
    for file, names in exported.items():
        yield from (f"/** @typedef {{import('./{file}').{name}}} {name} */" for name in names)
    yield '\nmodule.exports = { AgroError, World, connect, launch };'


def generate(model: Model) -> dict[str, Iterator[str]]:
    return {'lib/native.js': native(model), 'lib/types.js': types(model), 'lib/commands.js': commands(model),
            'lib/index.js': index(model)}
