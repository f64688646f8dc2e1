"""The part of the world whose events a client gets."""
import ctypes
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from . import _native, _values as values


@dataclass(frozen=True)
class Area:
    """Some instances, a rectangle (the least x and y, and then the greatest), or that rectangle of those instances."""
    instances: Sequence[int] | None = None
    rectangle: tuple[float, float, float, float] | None = None


def native_area(area: Area | None) -> Any:
    if area is None:
        return None
    if not isinstance(area, Area):
        raise TypeError(f'area must be an agro.Area, not {area!r}')
    raw = _native.Area(ctypes.sizeof(_native.Area))
    if area.instances is not None:
        instances = [values.key('an instance', instance) for instance in area.instances]
        raw.instance_count = values.number('the number of instances', len(instances), 1, 1, _native.AREA_INSTANCES_MAX)
        raw.instances = (ctypes.c_uint64 * len(instances))(*instances)
    if area.rectangle is not None:
        raw.min_x, raw.min_y, raw.max_x, raw.max_y = (
            values.number('an edge', edge, 100, -_native.POSITION_MAX, _native.POSITION_MAX) for edge in area.rectangle)
        raw.has_rectangle = True
    return ctypes.pointer(raw)
