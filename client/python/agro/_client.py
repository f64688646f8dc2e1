"""What a world offers without waiting, whichever way its user waits."""
import ctypes
from collections.abc import Iterable, Iterator, Mapping
from operator import attrgetter

from . import _native, _types as types, _values as values
from ._commands import Commands
from ._errors import Error
from ._link import Link, Reply


class Mirror(Mapping[int, types.Mirrored]):
    """The library's copy of each entity, by id. Each look-up gives a new object, which does not change later."""

    def __init__(self, link: Link) -> None:
        self._link = link

    def __getitem__(self, id: int) -> types.Mirrored:
        raw = self._link.library.agro_mirror_find(self._link.handle, values.key('id', id))
        if not raw:
            raise KeyError(id)
        return types.read_mirrored(raw[0], self._link.world)

    def __len__(self) -> int:
        return int(self._link.library.agro_mirror_count(self._link.handle))

    def __iter__(self) -> Iterator[int]:
        return iter([self._link.library.agro_mirror_at(self._link.handle, index)[0].id for index in range(len(self))])

    @property
    def is_current(self) -> bool:
        """Whether it waits for no dump."""
        return bool(self._link.library.agro_mirror_is_current(self._link.handle))


class Client(Commands):
    def __init__(self, link: Link) -> None:
        self._link = link
        self._library = link.library

    def send(self) -> int:
        """Sends the commands so far as one batch, and returns its number without waiting."""
        return self._link.post(self._library.agro_send)

    def discard(self) -> None:
        """Drops the commands that have not been sent."""
        self._library.agro_discard(self._link.handle)

    def fileno(self) -> int:
        """Readable when there is something to receive."""
        return int(self._library.agro_fd(self._link.handle))

    @property
    def mirror(self) -> Mirror:
        if not self._link.has_mirror:
            raise Error('there is no mirror: open the world with mirror=True', 'argument')
        return Mirror(self._link)

    @property
    def batch_size(self) -> int:
        """The commands that have not been sent, which is also the row that the next will have."""
        return int(self._library.agro_batch_size(self._link.handle))

    @property
    def unacknowledged(self) -> int:
        return int(self._library.agro_unacknowledged(self._link.handle))

    @property
    def connected(self) -> bool:
        return bool(self._link.world.connected)

    @property
    def lease_kept(self) -> bool:
        """Whether, as the connection was made, this name had a lease that had not run out."""
        return bool(self._link.world.lease_kept)

    @property
    def tick_seconds(self) -> float:
        return float(self._link.world.tick_us / 1e6)

    @property
    def time(self) -> float:
        """Of the first tick whose events have not been received."""
        return float(self._link.world.next_tick * self._link.world.tick_us / 1e6)

    @property
    def templates(self) -> list[str]:
        return [values.decoded(name) for name in self._link.world.templates[:self._link.world.template_count]]

    @property
    def factions(self) -> list[str]:
        return [values.decoded(name) for name in self._link.world.factions[:self._link.world.faction_count]]

    @property
    def abilities(self) -> list[str]:
        return [values.decoded(name) for name in self._link.world.abilities[:self._link.world.ability_count]]

    def _ask_step(self, ticks: int) -> Reply:
        return self._link.step(values.number('ticks', ticks, 1, 1, 2**32 - 1))

    def _ask_dump(self, ids: Iterable[int] | None, instance: int | None) -> Reply:
        if ids is None and instance is None:
            return self._link.ask(self._library.agro_dump_all)
        if ids is None:
            return self._link.ask(self._library.agro_dump_instance, values.key('instance', instance))
        if instance is not None:
            raise ValueError('dump takes ids or an instance, not both')
        keys = [values.key('id', id, 1) for id in ids]
        if not 1 <= len(keys) <= _native.DUMP_IDS_MAX:
            raise ValueError(f'a dump names 1 to {_native.DUMP_IDS_MAX} ids, not {len(keys)}')
        return self._link.ask(self._library.agro_dump, (ctypes.c_uint64 * len(keys))(*keys), len(keys))

    def _ask_reload(self, spawns: bool, dry_run: bool) -> Reply:
        if spawns:
            return self._link.ask(self._library.agro_reload_spawns, values.flag('dry_run', dry_run))
        if dry_run:
            raise ValueError('dry_run needs spawns=True')
        return self._link.ask(self._library.agro_reload)


def ack_of(reply: Reply) -> types.Ack:
    assert reply.ack
    return reply.ack


def entities_of(reply: Reply) -> list[types.Entity]:
    return sorted(reply.entities, key=attrgetter('id'))
