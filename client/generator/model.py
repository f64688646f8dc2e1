"""What the bindings offer, in no language: the tables joined with agro.h."""
import itertools
import os
import re
from dataclasses import dataclass, replace

from c_source import Function, Header, Member, call, evaluate, read_header, table

# The structs that users see, each after those that it holds.
RECORDS = ('entry', 'cooldown', 'credit', 'ability_timer', 'redirect', 'entity', 'mirrored', 'refusal', 'ack')
# The units of their numbers, where no table gives them.
UNITS = {
    'cooldown': {'item': 'ID', 'ticks_left': 'TICK'},
    'credit': {'id': 'ID', 'damage': 'WHOLE'},
    'ability_timer': {'ready_at': 'TICK'},
    'redirect': {'to': 'ID', 'until': 'TICK', 'percent': 'HUNDREDTHS'},
    'entity': {'hated_by': 'ID'},
    'refusal': {'row': 'WHOLE'},
    'ack': {'number': 'ID', 'tick': 'WHOLE'},
}
# Where a name in C or in text would mislead.
RENAMED = {'template_name': 'template', 'ticks_left': 'seconds_left', 'open': 'open_instance'}
# The enums that the table of events calls by another name.
SHOWN_ENUMS = {'REASON': 'agro_reason_t', 'OP': 'agro_op_t', 'CONTROL': 'agro_control_t'}
# Fields that agro_event_t has and text leaves out.
UNPRINTED_FIELDS = {'refused': ['FIELD(OTHER, batch, UNSIGNED)', 'FIELD(AMOUNT, row, UNSIGNED)']}
LIMITS = ('AGRO_DUMP_IDS_MAX', 'AGRO_AREA_INSTANCES_MAX', 'POSITION_MAX', 'DURATION_MAX_US')
COLUMNS = ('id', 'other', 'amount', 'x', 'y')  # as agro_command takes them


@dataclass(frozen=True)
class Enum:
    name: str  # such as 'damage_kind'
    words: list[str]  # by number


@dataclass(frozen=True)
class Value:
    """What an argument may be. `type` is ID, ID_OR_ALL, NUMBER, CHOICE, SCOPE, FLAG or NAME."""
    type: str
    least: int = 0  # as on the wire
    most: int = 0
    scale: int = 1
    enum: str = ''


@dataclass(frozen=True)
class Argument:
    name: str
    value: Value
    required: bool
    column: str = ''  # one of COLUMNS, or else:
    option: int = 0


@dataclass(frozen=True)
class Command:
    name: str
    op: int
    help: str
    arguments: list[Argument]

    def scope_options(self, scopes: Enum) -> list[Argument]:
        """The options that are scopes in themselves, as in `clear instance=5`."""
        return [argument for argument in self.arguments if argument.option and argument.name in scopes.words]


@dataclass(frozen=True)
class Field:
    """`unit` is a dump_unit_t's (ID, WHOLE, HUNDREDTHS, ...), or TICK_IF_SET, SECONDS, ABILITY, ENUM or RECORD."""
    name: str
    member: str
    unit: str
    of: str = ''  # which enum or record
    count: str = ''  # for a list, the member that has its length
    indirect: bool = False  # a list of pointers
    cast: str = ''  # 'signed' or 'unsigned', if it shares a union with a member that is not


@dataclass(frozen=True)
class Event:
    name: str
    number: int
    fields: list[Field]


@dataclass(frozen=True)
class Model:
    enums: dict[str, Enum]
    structs: dict[str, list[Member]]  # by short name
    functions: list[Function]
    commands: list[Command]
    events: list[Event]
    records: dict[str, list[Field]]
    usual_events: int  # those of agro_default_config and those that the tools print
    limits: dict[str, int]


def short(c_type: str) -> str:
    return re.sub(r'^agro_|_t\**$', '', c_type)


def pascal(name: str) -> str:
    return name.title().replace('_', '')


def camel(name: str) -> str:
    return name[0] + pascal(name)[1:]


def read_enum(c_type: str, constants: list[str], numbers: dict[str, int]) -> Enum:
    if [numbers[constant] for constant in constants] != list(range(len(constants))):
        raise SystemExit(f'agro.h: the bindings need {c_type} to count from 0')
    prefix = os.path.commonprefix(constants).rpartition('_')[0] + '_'
    return Enum(short(c_type), [name.removeprefix(prefix).removeprefix('ERROR_').lower() for name in constants])


def read_value(c_type: str, spec: str, numbers: dict[str, int]) -> Value:
    macro, arguments = call(spec)
    if macro == 'NUMBER':
        return Value('NUMBER', numbers[arguments[1]], numbers[arguments[2]], 10 ** int(arguments[0]))
    if macro == 'CHOICE':
        return Value('CHOICE', enum=short(c_type))
    return {
        'VALUE_ENTITY': Value('ID', least=1),
        'VALUE_ENTITY_OR_NONE': Value('ID'),
        'VALUE_KEY': Value('ID'),
        'VALUE_ENTITY_OR_ALL': Value('ID_OR_ALL', least=1),
        'VALUE_FLAG': Value('FLAG'),
        'VALUE_NAME': Value('NAME'),
        'VALUE_SCOPE': Value('SCOPE', enum=short(c_type)),
    }[spec.split()[-1]]


def read_commands(values: dict[str, Value]) -> list[Command]:
    options = {constant: Argument(name, values[sort], False, option=number)
               for number, (constant, name, sort) in enumerate(table('OPTIONS'), 1)}

    def argument(cell: str, required: bool) -> Argument:
        macro, cells = call(cell)
        if macro == 'OPTION':
            return replace(options[cells[0]], required=required)
        return Argument(cells[1], values[cells[2]], required, column=cells[0].removeprefix('FIELD_').lower())

    return [Command(RENAMED.get(name, name), op, text[1].upper() + text[2:-1] + '.',
                    [argument(cell, True) for cell in call(required)[1]] +
                    [argument(cell, False) for cell in call(optional)[1]])
            for op, (_, name, _, _, text, required, optional) in enumerate(table('COMMANDS'), 1)]


def read_event_field(cell: str, header: Header) -> Field:
    _, name, shown = call(cell)[1]
    c_name = 'op' if shown == 'OP' else name
    slot, member = next((slot, member) for slot in header.structs['agro_event_t']
                        for member in (slot, *slot.aliases) if member.name == c_name)
    unsigned = member.type.startswith('u')
    cast = '' if unsigned == slot.type.startswith('u') else 'unsigned' if unsigned else 'signed'
    if shown in SHOWN_ENUMS:
        return Field(name, slot.name, 'ENUM', short(SHOWN_ENUMS[shown]))
    if shown == 'UNSIGNED':
        return Field(name, slot.name, 'ID' if member.type == 'uint64_t' else 'WHOLE', cast=cast)
    return Field(name, slot.name, shown, cast=cast)


def read_record(record: str, header: Header, units: dict[str, str]) -> list[Field]:
    def read_field(member: Member) -> Field:
        name, base = RENAMED.get(member.name, member.name), member.type.rstrip('*')
        if base in header.enums or base in header.structs:
            return Field(name, member.name, 'ENUM' if base in header.enums else 'RECORD', short(base))
        unit = {'bool': 'FLAG', 'char': 'NAME'}.get(base) or units.get(member.name)
        if not unit:
            raise SystemExit(f'{__file__}: UNITS needs a unit for {member.name} of agro_{record}_t')
        return Field(name, member.name, unit)

    fields = []
    members = (member for member in header.structs[f'agro_{record}_t'] if not member.name.startswith('reserved'))
    for member in members:
        field = read_field(member)
        if member.type.endswith('*') and member.type != 'char*':
            field = replace(field, count=next(members).name, indirect=member.type.endswith('**'))
        fields.append(field)
    return fields


def dumped_units(rows: list[list[str]]) -> dict[str, str]:
    return {name: 'TICK_IF_SET' if unit == 'TICK' and shown != 'ALWAYS' else unit for name, unit, shown, _ in rows}


def read_model() -> Model:
    header = read_header()
    sorts = table('VALUE_SORTS')
    limits = [limit for row in sorts if row[2].startswith('NUMBER') for limit in call(row[2])[1][1:]]
    numbers = evaluate(['AGRO_EVENTS_DEFAULT', *LIMITS, *limits, *itertools.chain(*header.enums.values())])

    entity = dumped_units(table('DUMPED_ENTITY', 'ROW, SKIP_ROW'))
    dumped = {'entity': entity, 'mirrored': entity, 'entry': dumped_units(table('DUMPED_ENTRY'))}
    events = list(enumerate(table('EVENTS'), 1))
    return Model(
        enums={short(name): read_enum(name, constants, numbers) for name, constants in header.enums.items()},
        structs={short(name): members for name, members in header.structs.items()},
        functions=[function for function in header.functions
                   if not is_command(function, header.enums['agro_op_t'])],
        commands=read_commands({row[0]: read_value(row[1], row[2], numbers) for row in sorts}),
        events=[Event(name, number, [read_event_field(cell, header)
                                     for cell in call(fields)[1] + UNPRINTED_FIELDS.get(name, [])])
                for number, (_, name, _, fields) in events],
        records={name: read_record(name, header, dumped.get(name, {}) | UNITS.get(name, {})) for name in RECORDS},
        usual_events=numbers['AGRO_EVENTS_DEFAULT'] | sum(1 << number for number, row in events if row[2] == 'PRINTED'),
        limits={name.removeprefix('AGRO_'): numbers[name] for name in LIMITS})


def is_command(function: Function, ops: list[str]) -> bool:
    """The bindings add every command with agro_command."""
    return function.result == 'void' and function.name.upper().replace('AGRO_', 'AGRO_OP_') in ops
