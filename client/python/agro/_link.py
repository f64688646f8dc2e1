"""One agro_client_t: calls into it, and sorts what comes back into events and replies. It never waits."""
import ctypes
import os
import time
import weakref
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from . import _library, _native, _types as types, _values as values
from ._errors import ClosedError, Error, LostError, RefusedError
from ._notices import AckNotice, ChangeNotice, Event, Notice

UNREAD_EVENTS_MAX = 1_000_000
MESSAGES_AT_ONCE = 256  # so that a busy cluster cannot hold the caller's loop


@dataclass(eq=False)
class Reply:
    """To a batch, a question or an order that somebody waits for."""
    number: int = 0  # of a batch
    tag: int = 0  # of the others
    ticks: int = 0  # of a step, which runs from its acknowledgement's tick
    ack: types.Ack | None = None
    entities: list[types.Entity] = field(default_factory=list)
    detail: str = ''
    hash: int = 0
    error: Error | None = None
    done: bool = False


def _error(raw: Any) -> Error:
    return Error(values.decoded(raw.message), values.word(types.STATUS_WORDS, raw.code))


def _ack_error(ack: types.Ack) -> Error | None:
    if ack.lost or ack.unknown:
        return LostError(ack.detail or 'the batch may not have applied', 'lost' if ack.lost else 'unknown')
    return None if ack.refused == 'none' else RefusedError(f'{ack.refused}: {ack.detail}', ack.refused)


def _close_in(owner: int, close: Callable[[int], None], handle: int) -> None:
    if os.getpid() == owner:
        close(handle)


class Link:
    def __init__(self, config: _native.Config, wants_acks: bool, timeout: float | None) -> None:
        self.library = _library.load()
        error = _native.Error()
        self._handle: int | None = self.library.agro_open(config, error)
        if not self._handle:
            raise _error(error)
        self._release = weakref.finalize(self, _close_in, os.getpid(), self.library.agro_close, self._handle)
        self._world = self.library.agro_world(self._handle)[0]
        self._wants_acks = wants_acks
        self._was_greeted: bool = self._world.connected
        self._replies: list[Reply] = []
        self._heard_at = 0.0
        self._timeout = timeout
        self._steps_alone: bool = config.launch is not None and config.stepped
        self.has_mirror: bool = config.mirror
        self.unread: deque[Event] = deque()
        self.failure: Error | None = None
        _open_links.add(self)

    @property
    def handle(self) -> int:
        if not self._handle:
            raise ClosedError('this world is closed', 'closed')
        return self._handle

    @property
    def world(self) -> Any:
        """The agro_world_t, which is freed with the handle."""
        return self.handle and self._world

    def close(self) -> None:
        self._handle = None
        self._release()

    def add(self, op: int, id: int, other: int, amount: int, x: int, y: int,
            *options: tuple[int, int | bytes | None]) -> None:
        """Every argument has been checked by now, so a command goes in whole or not at all."""
        handle = self.handle
        self.library.agro_command(handle, op, id, other, amount, x, y)
        for option, value in options:
            if isinstance(value, bytes):
                self.library.agro_with_name(handle, option, value)
            elif value is not None:
                self.library.agro_with(handle, option, value)

    def check(self, status: int) -> None:
        if status:
            raise _error(self.library.agro_last_error(self.handle)[0])

    def post(self, function: Any, *arguments: Any) -> int:
        """Calls a function that ends with the place for a number or a tag."""
        number = ctypes.c_uint64()
        self.check(function(self.handle, *arguments, number))
        return number.value

    def ask(self, function: Any, *arguments: Any) -> Reply:
        return self._expect(Reply(tag=self.post(function, *arguments)))

    def step(self, ticks: int) -> Reply:
        return self._expect(Reply(number=self.post(self.library.agro_step_by, ticks), ticks=ticks))

    def flush(self) -> Reply:
        if self.handle and self._steps_alone:
            raise Error('flush() would wait for ever, since this world runs only when you step it: use step()',
                        'argument')
        return self.step(0)

    def _expect(self, reply: Reply) -> Reply:
        if not self._replies:
            self._heard_at = time.monotonic()
        self._replies.append(reply)
        return reply

    def forget(self, reply: Reply) -> None:
        self._replies.remove(reply)

    def is_over(self, reply: Reply) -> bool:
        """Raises if it has failed."""
        world = self.world
        if reply.error:
            raise reply.error
        if reply.done and not reply.ticks:
            return True
        if reply.ack and world.next_tick >= reply.ack.tick + reply.ticks:
            if not self.has_mirror or self.library.agro_mirror_is_current(self.handle):
                return True
        if self.failure:
            raise self.failure
        return False

    def patience(self, reply: Reply) -> float | None:
        """How much longer to wait for a silent cluster."""
        if self._timeout is None:
            return None
        left = self._heard_at + self._timeout - time.monotonic()
        if left <= 0 and reply.number and not reply.ticks and self.world.connected and self.world.stepped:
            raise TimeoutError(f'no client has stepped the cluster for {self._timeout} s, and a batch applies only in '
                               'a step: use step()')
        if left <= 0:
            raise TimeoutError(f'the cluster has said nothing for {self._timeout} s')
        return left

    def receive(self) -> None:
        for _ in range(MESSAGES_AT_ONCE):
            message = self.library.agro_poll(self.handle, 0)[0]
            kind = values.word(types.MESSAGE_TYPE_WORDS, message.type)
            if kind == 'none':
                return
            if kind == 'failed':
                self.failure = _error(message.error[0])
                return
            if kind != 'disconnected':
                self._heard_at = time.monotonic()
            if len(self.unread) >= UNREAD_EVENTS_MAX:
                self.unread.clear()
                self.unread.append(Notice('gap', f'{UNREAD_EVENTS_MAX} events were not read, and have been dropped'))
            self._read(kind, message)

    def _read(self, kind: types.MessageType, message: Any) -> None:
        if kind == 'tick':
            now = message.tick * self._world.tick_us / 1e6
            for raw in message.events[:message.event_count]:
                self.unread.append(types.EVENT_READERS[raw.kind](raw, self._world, now))
        elif kind == 'ack':
            self._read_ack(types.read_ack(message.ack[0], self._world))
        elif kind == 'answer':
            self._read_answer(message.answer[0])
        elif kind == 'mirror':
            for raw in message.changes[:message.change_count]:
                self.unread.append(ChangeNotice('mirror', values.word(types.CHANGE_KIND_WORDS, raw.kind), raw.id))
        elif kind == 'connected':
            if not self._was_greeted:
                self.unread.append(Notice('connected'))
            self._was_greeted = False
        elif kind == 'disconnected':
            self.unread.append(Notice('disconnected', values.decoded(message.error[0].message)))
        elif kind == 'gap':
            self.unread.append(Notice('gap', f'events are missing from tick {message.tick}'))
        elif kind == 'new_world':
            self.unread.append(Notice('new_world'))
            for reply in self._replies:
                if reply.ticks:
                    reply.error = LostError('the cluster lost its world', 'lost')

    def _read_ack(self, ack: types.Ack) -> None:
        reply = next((reply for reply in self._replies if reply.number == ack.number), None)
        error = _ack_error(ack)
        if reply:
            reply.ack, reply.error, reply.done = ack, error, True
        if self._wants_acks or (error and not reply):
            self.unread.append(AckNotice('ack', ack))

    def _read_answer(self, raw: Any) -> None:
        reply = next((reply for reply in self._replies if reply.tag == raw.tag), None)
        if not reply:
            return
        if raw.first:
            reply.entities, reply.detail = [], ''
        reply.entities += [types.read_entity(entity[0], self._world) for entity in raw.entities[:raw.entity_count]]
        reply.detail += values.decoded(raw.detail)
        reply.hash, reply.done = raw.hash, raw.last
        if raw.refused:
            reason = values.word(types.REASON_WORDS, raw.refused)
            reply.error = RefusedError(f'{reason}: {reply.detail}', reason)


_open_links: 'weakref.WeakSet[Link]' = weakref.WeakSet()


def _disown_links() -> None:
    """A client does not survive fork."""
    for link in _open_links:
        link.close()


os.register_at_fork(after_in_child=_disown_links)
