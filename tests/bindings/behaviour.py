"""The Python package against real clusters."""
import asyncio
import contextlib
import math
import os
import signal
import subprocess
import tempfile
import time
import unittest
from collections.abc import Iterator
from typing import Any

import agro
import agro.aio

BIG = 2**64 - 1


@contextlib.contextmanager
def cluster(*options: str) -> Iterator[None]:
    """Ends by a kill. Clients wait for it to be ready."""
    with subprocess.Popen(['agro', 'run', 'world.ini', '--stepped', '--workers', '1', *options]) as process:
        try:
            yield
        finally:
            process.kill()


def kinds(world: agro.World) -> list[str]:
    return [event.kind for event in world.events(0)]


def fight(world: agro.World | agro.aio.World, template: str = 'ogre') -> None:
    world.spawn(1, template, 0, 0)
    world.spawn(BIG, 'player', 2, 0)
    world.damage(BIG, 1, 50)


class Launched(unittest.TestCase):
    def launch(self, **options: Any) -> agro.World:
        return self.enterContext(agro.launch('world.ini', workers=1, stepped=True, **options))

    def test_a_bad_argument_is_named_and_adds_nothing(self) -> None:
        world: Any = self.launch()
        for error, text, name, arguments, options in [
            (ValueError, '^x must', 'move', (1, math.nan, 0), {}),
            (ValueError, '^y must', 'move', (1, 0, -math.inf), {}),
            (ValueError, '^z must', 'move', (1, 0, 0), {'z': 10_000_000.01}),
            (ValueError, '^z must', 'move', (1, 0, 0), {'z': 10**400}),
            (TypeError, '^x must', 'move', (1, '2', 0), {}),
            (ValueError, '^id must', 'despawn', (0,), {}),
            (ValueError, '^id must', 'despawn', (BIG + 1,), {}),
            (TypeError, '^id must', 'despawn', (1.0,), {}),
            (TypeError, '^id must', 'despawn', (True,), {}),
            (ValueError, '^pack must', 'spawn', (1, 'ogre', 0, 0), {'pack': -1}),
            (ValueError, '^route must', 'spawn', (1, 'ogre', 0, 0), {'route': 'a\0b'}),
            (TypeError, '^template must', 'spawn', (1, None, 0, 0), {}),
            (ValueError, 'whole', 'damage', (1, 2, 0.5), {}),
            (ValueError, 'melee, ranged', 'damage', (1, 2, 3), {'kind': 'fire'}),
            (TypeError, 'colour', 'damage', (1, 2, 3), {'colour': 1}),
            (ValueError, '^seconds must', 'taunt', (1, 2, -1), {}),
            (TypeError, '^hidden must', 'update', (1,), {'hidden': 'no'}),
            (ValueError, '^source must', 'scale_threat', (0, 1, 2), {}),
            (ValueError, 'scope', 'clear', (), {}),
            (ValueError, 'scope', 'clear', ('instance',), {}),
            (ValueError, 'scope', 'clear', ('all',), {'instance': 1}),
            (ValueError, 'scope', 'clear', (), {'instance': 1, 'client': 'a'}),
            (ValueError, '^ticks must', 'step', (0,), {}),
            (ValueError, 'a dump names', 'dump', ([],), {}),
            (ValueError, 'instances', 'watch', (agro.Area(instances=[]),), {}),
        ]:
            with self.subTest(name=name, arguments=arguments), self.assertRaisesRegex(error, text):
                getattr(world, name)(*arguments, **options)
            self.assertEqual(world.batch_size, 0)
        fight(world)
        self.assertEqual(world.step().refusals, [])

    def test_a_refused_command_is_named_by_its_row(self) -> None:
        world = self.launch(also=['ack'])
        world.despawn(5)
        world.discard()
        fight(world)
        world.despawn(77)
        ack = world.step()
        self.assertEqual(ack.refusals, [agro.Refusal(3, 'unknown_id')])
        events = list(world.events(0))
        self.assertIn(agro.RefusedEvent('refused', 0, 'despawn', 77, 'unknown_id', ack.number, 3), events)
        self.assertIn(agro.AckNotice('ack', ack), events)

    def test_the_mirror_follows_a_fight(self) -> None:
        world = self.launch(mirror=True)
        fight(world, 'lich')
        world.step(10)
        self.assertEqual((world.time, sorted(world.mirror), 2 in world.mirror), (0.5, [1, BIG], False))
        lich = world.mirror[1]
        self.assertEqual((lich.template, lich.state, lich.target, lich.hp), ('lich', 'combat', BIG, 8950))
        self.assertEqual(world.mirror[BIG].x, 2)
        events = list(world.events(0))
        self.assertIn(agro.ChangeNotice('mirror', 'added', BIG), events)
        self.assertEqual([event.ability for event in events if event.kind == 'cast'], ['bolt'])
        self.assertIn('bolt', world.abilities)
        self.assertIn('lich', world.templates)
        self.assertIn(lich.faction, world.factions)

    def test_only_the_chosen_events_of_the_chosen_area_come(self) -> None:
        world = self.launch(events=['spawned'], area=agro.Area(instances=[BIG]))
        for first, area, wanted in (10, agro.Area(rectangle=(-1.5, -1, -1.25, 1)), [10]), (20, None, [21]):
            world.spawn(first, 'ogre', 0, 0, instance=BIG)
            world.spawn(first + 1, 'ogre', -1.25, 0)
            world.kill(first)
            world.step()
            self.assertEqual([event.id for event in world.events(0)], wanted)
            world.watch(area)
        self.assertEqual([entity.id for entity in world.dump(instance=BIG)], [10, 20])
        self.assertEqual([entity.id for entity in world.dump([21, 99, 10])], [10, 21])

    def test_orders_and_hashes_are_answered(self) -> None:
        world = self.launch()
        empty = world.hash()
        fight(world)
        world.step()
        self.assertNotEqual(world.hash(), empty)
        self.assertIsInstance(world.reload(spawns=True, dry_run=True), str)

    def test_events_that_nobody_reads_are_bounded(self) -> None:
        world = self.launch()
        self.addCleanup(setattr, agro._link, 'UNREAD_EVENTS_MAX', agro._link.UNREAD_EVENTS_MAX)
        agro._link.UNREAD_EVENTS_MAX = 3
        fight(world)
        world.step()
        self.assertEqual(kinds(world), ['gap'])

    def test_a_closed_world_raises(self) -> None:
        world = self.launch(mirror=True)
        mirror = world.mirror
        world.close()
        world.close()
        for use in (lambda: world.despawn(1), world.send, world.step, world.dump, lambda: kinds(world),
                    lambda: world.time, lambda: mirror[1], lambda: len(mirror)):
            self.assertRaises(agro.ClosedError, use)

    def test_a_signal_handler_may_close_a_world_that_waits(self) -> None:
        world = self.launch()
        signal.signal(signal.SIGALRM, lambda *_: world.close())
        with self.assertRaises(agro.ClosedError):
            signal.setitimer(signal.ITIMER_REAL, 0.05)
            next(world.events())

    def test_a_forked_child_leaves_the_world_alone(self) -> None:
        world = self.launch()
        child = os.fork()
        if child == 0:
            with contextlib.suppress(agro.ClosedError):
                world.send()
                os._exit(1)
            os._exit(0)
        self.assertEqual(os.waitpid(child, 0)[1], 0)
        self.assertEqual(world.step().tick, 0)

    def test_failures_name_their_cause(self) -> None:
        self.assertRaisesRegex(agro.Error, 'missing.ini', agro.launch, 'missing.ini')
        self.assertRaisesRegex(ValueError, 'kind of event', agro.launch, also=['lag'])
        with self.assertRaises(agro.Error) as caught:
            agro.connect(wait=0.01)
        self.assertEqual(caught.exception.code, 'not_connected')
        with agro.launch(workers=1) as world:
            self.assertRaisesRegex(agro.Error, 'mirror=True', getattr, world, 'mirror')
            self.assertRaisesRegex(agro.RefusedError, 'not_stepped', world.step)
            self.assertEqual(world.flush().refused, 'none')

    def test_flush_points_to_step_and_keeps_the_batch(self) -> None:
        world = self.launch()
        fight(world)
        self.assertRaisesRegex(agro.Error, 'use step', world.flush)
        self.assertEqual(world.batch_size, 3)


class Shared(unittest.TestCase):
    def test_each_step_runs_its_own_ticks_whoever_else_has_stepped(self) -> None:
        with cluster(), agro.connect(wait=60) as world, agro.connect() as other:
            for ticks, first in (10, 5), (1, 20):
                other.step(5)
                self.assertEqual(world.step(ticks).tick, first)
                self.assertEqual(round(world.time / world.tick_seconds), first + ticks)
            self.assertRaisesRegex(agro.RefusedError, 'out_of_range', world.step, 2**32 - 1)
            self.assertEqual(world.step().tick, 21)
            with agro.connect(timeout=0.05) as idle:
                self.assertRaisesRegex(TimeoutError, 'no client has stepped', idle.flush)

    def test_a_restart_with_data_loses_nothing_and_one_without_is_a_new_world(self) -> None:
        data = self.enterContext(tempfile.TemporaryDirectory())
        with cluster('--data', data):
            world = self.enterContext(agro.connect(wait=60, mirror=True))
            fight(world, 'lich')
            world.step()
        next(event for event in world.events(60) if event.kind == 'disconnected')
        world.damage(BIG, 1, 7)
        world.send()
        with cluster('--data', data):
            world.step()
            self.assertEqual(world.mirror[1].hp, 8943)
            self.assertEqual([kind for kind in kinds(world) if kind in ('connected', 'new_world')], ['connected'])
        with cluster():
            self.assertRaises(agro.LostError, world.step)
            world.step()
            self.assertIn('new_world', kinds(world))
            self.assertEqual((len(world.mirror), world.time), (0, 0.05))

    def test_a_lease_ends_the_players_of_a_client_that_has_gone(self) -> None:
        with cluster(), agro.connect(wait=60, events=['despawned']) as world:
            with agro.connect(name='realm', lease=0.1) as realm:
                self.assertFalse(realm.lease_kept)
                fight(realm)
                realm.step()
            deadline = time.monotonic() + 60
            while not list(world.events(0.02)) and time.monotonic() < deadline:
                world.step()
            self.assertEqual([entity.id for entity in world.dump()], [1])

    def test_a_replaced_client_fails_and_a_silent_cluster_times_out(self) -> None:
        with cluster():
            first = self.enterContext(agro.connect(wait=60, name='realm'))
            second = self.enterContext(agro.connect(name='realm', timeout=0.05))
            with self.assertRaises(agro.Error) as caught:
                list(first.events(60))
            self.assertEqual(caught.exception.code, 'replaced')
        self.assertRaises(TimeoutError, second.hash)


class Asyncio(unittest.IsolatedAsyncioTestCase):
    async def test_tasks_share_a_world(self) -> None:
        async with await agro.aio.launch('world.ini', workers=1, stepped=True, mirror=True) as world:
            async def first_target() -> int:
                return await anext(event.target async for event in world.events() if event.kind == 'target')

            fight(world)
            target, _, _ = await asyncio.gather(first_target(), world.step(2), world.step(3))
            self.assertEqual((target, world.mirror[1].target, world.time), (BIG, BIG, 0.25))
            self.assertEqual((await world.dump([1]))[0].hates[0].threat, 50)
            self.assertNotIn('target', [event.kind async for event in world.events(0.01)])
            waiting = asyncio.create_task(first_target())
            await asyncio.sleep(0)
        with self.assertRaises(agro.ClosedError):
            await waiting

    async def test_flush_waits_for_another_clients_step(self) -> None:
        with cluster():
            async with await agro.aio.connect(wait=60) as world, await agro.aio.connect() as other:
                flushed = asyncio.create_task(world.flush())
                while not flushed.done():
                    await other.step()
                self.assertEqual(flushed.result().refused, 'none')

    async def test_it_reconnects_while_the_loop_runs(self) -> None:
        with cluster():
            world = await self.enterAsyncContext(await agro.aio.connect(wait=60))
            fight(world)
            await world.step()
        with cluster():
            await anext(event async for event in world.events(60) if event.kind == 'new_world')
            self.assertEqual(await world.dump(), [])


if __name__ == '__main__':
    unittest.main()
