"""Opening a world, and using it with calls that block."""
import ctypes
import os
import select
import time
from collections.abc import Iterable, Iterator
from typing import Literal

from . import _library, _native, _types as types, _values as values
from ._area import Area, native_area
from ._client import Client, ack_of, entities_of
from ._link import Link, Reply
from ._notices import Event

Path = str | os.PathLike[str]
Kinds = Iterable[types.EventKind | Literal['ack']]


class World(Client):
    """One thread at a time may use it."""

    def __enter__(self) -> 'World':
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Also ends a launched cluster. Batches not yet acknowledged may or may not apply: `flush` first."""
        self._link.close()

    def events(self, timeout: float | None = None) -> Iterator[Event]:
        """Ends after `timeout` seconds with no event. With 0 it gives what has come, and never waits."""
        wait_ms = values.milliseconds('timeout', timeout)
        link = self._link
        link.receive()
        while True:
            while link.unread:
                yield link.unread.popleft()
            deadline = time.monotonic() + wait_ms / 1000
            while not link.unread:
                if link.failure:
                    raise link.failure
                left = None if wait_ms < 0 else deadline - time.monotonic()
                if left is not None and left <= 0:
                    return
                self._receive_within(left)

    def flush(self) -> types.Ack:
        """Sends, and waits until the batch has applied. On a stepped cluster that takes another client's step."""
        return ack_of(self._wait(self._link.flush()))

    def step(self, ticks: int = 1) -> types.Ack:
        """On a stepped cluster: sends, and waits until the ticks have run and the mirror is current."""
        return ack_of(self._wait(self._ask_step(ticks)))

    def dump(self, ids: Iterable[int] | None = None, *, instance: int | None = None) -> list[types.Entity]:
        """Those entities, or one instance, or all; by rising id. Unknown ids are left out."""
        return entities_of(self._wait(self._ask_dump(ids, instance)))

    def hash(self) -> int:
        return self._wait(self._link.ask(self._library.agro_hash)).hash

    def reload(self, *, spawns: bool = False, dry_run: bool = False) -> str:
        """As `agro reload`. Returns what the cluster says it did."""
        return self._wait(self._ask_reload(spawns, dry_run)).detail

    def watch(self, area: Area | None) -> None:
        """Waits until events are those of this area; None is the whole world."""
        self._wait(self._link.ask(self._library.agro_watch, native_area(area)))

    def _wait(self, reply: Reply) -> Reply:
        try:
            while not self._link.is_over(reply):
                self._receive_within(self._link.patience(reply))
            return reply
        finally:
            self._link.forget(reply)

    def _receive_within(self, seconds: float | None) -> None:
        # Not inside agro_poll, so that a signal's handler may close the world meanwhile.
        waiter = select.poll()
        waiter.register(self.fileno(), select.POLLIN)
        waiter.poll(None if seconds is None else seconds * 1000)
        self._link.receive()


def _default_config() -> _native.Config:
    config = _native.Config()
    _library.load().agro_config_init(config, ctypes.sizeof(config))
    return config


def _open(config: _native.Config, name: str | None, mirror: bool, events: Kinds | None, also: Kinds,
          area: Area | None, lease: float, timeout: float | None) -> World:
    if isinstance(events, str) or isinstance(also, str):
        raise TypeError('events and also take a list of kinds, not a str')
    kinds = {*(events or ()), *also}
    config.events = _native.USUAL_EVENTS if events is None else 0
    for kind in kinds - {'ack'}:
        config.events |= 2 << values.choice('a kind of event', kind, types.EVENT_KIND_WORDS[1:])
    config.name = values.text_or_none('name', name)
    config.mirror = values.flag('mirror', mirror)
    config.area = native_area(area)
    config.lease_us = values.number('lease', lease, 1_000_000, 0, _native.DURATION_MAX_US)
    values.milliseconds('timeout', timeout)
    return World(Link(config, 'ack' in kinds, timeout))


def launch(world_file: Path = '', *, workers: int = 0, data: Path | None = None, stepped: bool = False,
           name: str | None = None, mirror: bool = False, events: Kinds | None = None, also: Kinds = (),
           area: Area | None = None, lease: float = 0, timeout: float | None = 30) -> World:
    """Starts a private cluster, which ends with the world or this process."""
    config = _default_config()
    config.launch = values.text('world_file', os.fspath(world_file))
    config.workers = values.number('workers', workers, 1, 0, 2**32 - 1)
    config.data = values.text_or_none('data', data)
    config.stepped = values.flag('stepped', stepped)
    return _open(config, name, mirror, events, also, area, lease, timeout)


def connect(address: str | None = None, *, dir: Path | None = None, key_file: Path | None = None,
            server_key_file: Path | None = None, secret_key: str | None = None, server_key: str | None = None,
            wait: float | None = 5, name: str | None = None, mirror: bool = False, events: Kinds | None = None,
            also: Kinds = (), area: Area | None = None, lease: float = 0, timeout: float | None = 30) -> World:
    """Connects to a running cluster, at an address or by its run folder."""
    config = _default_config()
    for field, value in dict(address=address, dir=dir, key_file=key_file, server_key_file=server_key_file,
                             secret_key=secret_key, server_key=server_key).items():
        setattr(config, field, values.text_or_none(field, value))
    config.wait_ms = values.milliseconds('wait', wait)
    return _open(config, name, mirror, events, also, area, lease, timeout)
