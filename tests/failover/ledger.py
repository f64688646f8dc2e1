"""Clients that hold each acknowledgement against what its batch did to the world.

A client has a witness, an entity that nothing else touches, and its Nth batch damages that by N. So the events show
which batches applied, how often and in which tick, and the witness's health shows the same of the world's state."""
import select
import threading
import time

import agro
from cases import WAIT_SECONDS, wait_until

WITNESS_HP = 1 << 52
UNACKNOWLEDGED_MAX = 8
BATCH_EVERY_SECONDS = 0.02


class Ledger:
    """Sends batches from a thread of its own, until it is closed."""

    def __init__(self, address, witness):
        self.witness = witness
        self.sent = 0
        self.acknowledged = {}  # the tick of each serial
        self.damage = []  # every witness's, as (witness, serial, tick)
        self.notices = []
        self.faults = []
        self.is_sending = True
        self.longest_pause = 0
        self._acknowledged_at = None
        self._serials = {}  # by batch number
        self._is_closing = False
        self._world = agro.connect(address, wait=0, name=f'witness-{witness}', events=['damaged', 'ack'])
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def _send(self):
        if not self.sent:
            self._world.spawn(self.witness, 'player', 0, 0, max_hp=WITNESS_HP)
        self._world.damage(0, self.witness, self.sent + 1)
        self._serials[self._world.send()] = self.sent + 1
        self.sent += 1

    def _take_ack(self, ack):
        assert ack.refused == 'none' and not (ack.refusals or ack.lost or ack.unknown), ack
        self.acknowledged[self._serials.pop(ack.number)] = ack.tick
        now = time.monotonic()
        self.longest_pause = max(self.longest_pause, now - (self._acknowledged_at or now))
        self._acknowledged_at = now

    def _take(self, event):
        assert event.kind not in ('gap', 'new_world'), event
        if event.kind == 'ack':
            self._take_ack(event.ack)
        elif event.kind == 'damaged':
            self.damage.append((event.id, event.amount, round(event.time / self._world.tick_seconds)))
        else:
            self.notices.append(event)

    def _run(self):
        due = 0
        try:
            while not self._is_closing:
                select.select([self._world], [], [], BATCH_EVERY_SECONDS)
                for event in self._world.events(0):
                    self._take(event)
                if (self.is_sending and self._world.connected and time.monotonic() >= due and
                        self._world.unacknowledged < UNACKNOWLEDGED_MAX):
                    self._send()
                    due = time.monotonic() + BATCH_EVERY_SECONDS
        except Exception as fault:
            self.faults.append(fault)

    def await_progress(self, batches=5):
        """Until some that have yet to be sent are acknowledged."""
        goal = self.sent + batches
        wait_until(lambda: self.faults or goal in self.acknowledged, f'an acknowledgement for witness {self.witness}')
        assert not self.faults, self.faults

    def close(self):
        self._is_closing = True
        self._thread.join(WAIT_SECONDS)
        self._world.close()


def audit(ledger, damage, health):
    """`damage` is all that there ever was, and `health` that of each witness after it."""
    assert not ledger.faults, ledger.faults
    applied = [(serial, tick) for witness, serial, tick in damage if witness == ledger.witness]
    serials = [serial for serial, _ in applied]
    assert serials == list(range(1, len(serials) + 1)), f'witness {ledger.witness} had the batches {serials}'
    assert len(serials) <= ledger.sent
    lost = set(ledger.acknowledged.items()) - set(applied)
    assert not lost, f'witness {ledger.witness} was told of batches and ticks that the world lacks: {sorted(lost)}'
    assert health.get(ledger.witness, WITNESS_HP) == WITNESS_HP - sum(serials)
    assert set(ledger.damage) <= set(damage), f'witness {ledger.witness} saw events of another history'


def audit_turns(pinned):
    """Each of these ledgers was pinned to one cluster. No two were acknowledged in overlapping spans of ticks."""
    spans = sorted((min(ticks), max(ticks)) for ledger in pinned if (ticks := ledger.acknowledged.values()))
    for earlier, later in zip(spans, spans[1:]):
        assert earlier[1] < later[0], f'two leaders acknowledged at once: ticks {earlier} and {later}'
