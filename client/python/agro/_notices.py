"""What the library itself reports, among the world's events. Each has a `kind` and an `id`, as those do."""
from dataclasses import dataclass
from typing import Literal, Union

from ._types import Ack, ChangeKind, WorldEvent


@dataclass(slots=True)
class Notice:
    kind: Literal['connected', 'disconnected', 'gap', 'new_world']
    detail: str = ''
    id: int = 0


@dataclass(slots=True)
class AckNotice:
    kind: Literal['ack']
    ack: Ack
    id: int = 0


@dataclass(slots=True)
class ChangeNotice:
    """What a dump has done to the mirror."""
    kind: Literal['mirror']
    change: ChangeKind
    id: int


Event = Union[WorldEvent, Notice, AckNotice, ChangeNotice]
