"""agro for asyncio: `async with await agro.aio.launch(...) as world`. What would block is awaited."""
import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable
from typing import Any, ParamSpec

from . import _types as types, _values as values, _world
from ._area import Area, native_area
from ._client import Client, ack_of, entities_of
from ._link import Link, Reply
from ._notices import Event

__all__ = ['World', 'connect', 'launch']
_Options = ParamSpec('_Options')


class World(Client):
    """It receives whenever its loop runs, so the mirror keeps up by itself. Any number of tasks may use it."""

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self._news = asyncio.Event()
        self._loop = asyncio.get_running_loop()
        self._fd: int | None = self.fileno()
        self._loop.add_reader(self._fd, self._receive)

    async def __aenter__(self) -> 'World':
        return self

    async def __aexit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Tasks that wait on it get a ClosedError."""
        self._stop_reading()
        self._link.close()
        self._news.set()

    async def events(self, timeout: float | None = None) -> AsyncIterator[Event]:
        """Ends after `timeout` seconds with no event. Each event goes to one reader."""
        wait_ms = values.milliseconds('timeout', timeout)
        link = self._link
        while link.handle:
            while link.unread:
                yield link.unread.popleft()
            deadline = self._loop.time() + wait_ms / 1000
            while link.handle and not link.unread:
                if link.failure:
                    raise link.failure
                left = None if wait_ms < 0 else deadline - self._loop.time()
                if left is not None and left <= 0:
                    return
                await self._news_within(left)

    async def flush(self) -> types.Ack:
        return ack_of(await self._wait(self._link.flush()))

    async def step(self, ticks: int = 1) -> types.Ack:
        return ack_of(await self._wait(self._ask_step(ticks)))

    async def dump(self, ids: Iterable[int] | None = None, *, instance: int | None = None) -> list[types.Entity]:
        return entities_of(await self._wait(self._ask_dump(ids, instance)))

    async def hash(self) -> int:
        return (await self._wait(self._link.ask(self._library.agro_hash))).hash

    async def reload(self, *, spawns: bool = False, dry_run: bool = False) -> str:
        return (await self._wait(self._ask_reload(spawns, dry_run))).detail

    async def watch(self, area: Area | None) -> None:
        await self._wait(self._link.ask(self._library.agro_watch, native_area(area)))

    async def _wait(self, reply: Reply) -> Reply:
        try:
            while not self._link.is_over(reply):
                await self._news_within(self._link.patience(reply))
            return reply
        finally:
            self._link.forget(reply)

    async def _news_within(self, seconds: float | None) -> None:
        timer = None if seconds is None else self._loop.call_later(seconds, self._wake)
        try:
            await self._news.wait()
        finally:
            if timer:
                timer.cancel()

    def _wake(self) -> None:
        self._news.set()
        self._news = asyncio.Event()

    def _receive(self) -> None:
        self._link.receive()
        if self._link.failure:
            self._stop_reading()
        self._wake()

    def _stop_reading(self) -> None:
        if self._fd is not None:
            self._loop.remove_reader(self._fd)
        self._fd = None


def _in_a_thread(open_world: Callable[_Options, _world.World]) -> Callable[_Options, Coroutine[Any, Any, World]]:
    async def opened(*arguments: _Options.args, **options: _Options.kwargs) -> World:
        return World((await asyncio.to_thread(open_world, *arguments, **options))._link)

    opened.__doc__ = open_world.__doc__
    return opened


launch = _in_a_thread(_world.launch)
connect = _in_a_thread(_world.connect)
