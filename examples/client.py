#!/usr/bin/python3
"""A client with no libagro: only agro.proto, python3-zmq and python3-protobuf. An NPC turns from a tank to a healer.

    agro run &
    protoc --proto_path="$(pkg-config --variable=protodir agro)" --python_out=. agro.proto
    /usr/bin/python3 client.py [RUN_DIR]
"""

import os
import sys
from collections.abc import Iterator

import agro_pb2 as pb
import zmq

NPC, TANK, HEALER = 11, 12, 13
NAMES = {TANK: "tank", HEALER: "healer"}
UNIT = 100  # positions are in hundredths
PATIENCE_MS = 30_000


class Client:
    def __init__(self, run_dir: str, name: str) -> None:
        self.socket = zmq.Context.instance().socket(zmq.DEALER)
        self.socket.setsockopt(zmq.LINGER, 100)
        self.socket.setsockopt(zmq.RCVTIMEO, PATIENCE_MS)
        self.socket.connect(f"ipc://{run_dir}/client.sock")
        self.request(pb.Request(hello=pb.Hello(version=1, name=name, events=1 << pb.EVENT_TARGET)))
        self.welcome = self.receive()[0].welcome
        self.last_batch: int = self.welcome.last_queued
        self.next_tick: int = self.welcome.next_tick

    def request(self, request: pb.Request, *frames: bytes) -> None:
        self.socket.send_multipart([request.SerializeToString(), *frames])

    def receive(self) -> tuple[pb.Reply, list[bytes]]:
        first, *frames = self.socket.recv_multipart()
        reply = pb.Reply.FromString(first)
        if reply.HasField("error"):
            sys.exit(f"client.py: {reply.error.detail}")
        return reply, frames

    def play(self, commands: pb.Commands) -> Iterator[tuple[int, int, str]]:
        """Sends one batch. Yields NPC, target and reason for each change of target until the batch is acknowledged."""
        self.last_batch += 1
        batch = pb.Batch(number=self.last_batch, count=len(commands.op))
        if self.welcome.stepped:
            batch.step_until = self.next_tick + 1
        self.request(pb.Request(batch=batch), *([commands.SerializeToString()] if commands.op else []))
        while True:
            reply, frames = self.receive()
            if reply.HasField("tick"):
                for events in map(pb.Events.FromString, frames):
                    for kind, npc, target in zip(events.kind, events.id, events.other):
                        yield npc, target, pb.Reason.Name(kind >> 16).removeprefix("REASON_").lower()
            elif reply.HasField("ack") and reply.ack.number == batch.number:
                if reply.ack.refused or reply.ack.refused_reason:
                    reason = reply.ack.refused or reply.ack.refused_reason[0]
                    sys.exit(f"client.py: refused: {pb.Reason.Name(reason)} {reply.ack.detail}")
                self.next_tick = reply.ack.tick + 1
                return

    def close(self) -> None:
        self.request(pb.Request(goodbye=pb.Goodbye(forget=True)))
        self.socket.close()


def script() -> Iterator[pb.Commands]:
    """One batch a tick. Command N is row N of each column."""
    yield pb.Commands(
        op=[pb.OP_SPAWN] * 3,
        id=[NPC, TANK, HEALER],
        x=[500 * UNIT, 501 * UNIT, 502 * UNIT],
        option_command=[0, 1, 2],
        option_key=[pb.OPTION_TEMPLATE] * 3,
        option_value=[0, 1, 1],
        names=["npc", "player"],
    )
    yield pb.Commands(op=[pb.OP_DAMAGE] * 2, id=[NPC, TANK], other=[TANK, NPC], amount=[10, 40])
    yield pb.Commands(op=[pb.OP_HEAL], id=[TANK], other=[HEALER], amount=[40])
    for _ in range(25):  # the NPC reviews its list once a second
        yield pb.Commands()
    yield pb.Commands(op=[pb.OP_DESPAWN] * 3, id=[NPC, TANK, HEALER])


def default_run_dir() -> str:
    runtime = os.environ.get("XDG_RUNTIME_DIR")
    return os.environ.get("AGRO_DIR") or (f"{runtime}/agro" if runtime else f"/tmp/agro-{os.geteuid()}")


def main() -> None:
    run_dir = sys.argv[1] if len(sys.argv) > 1 else default_run_dir()
    try:
        client = Client(run_dir, "example-python")
        for commands in script():
            for npc, target, reason in client.play(commands):
                if npc == NPC:
                    print(f"the NPC turns on the {NAMES.get(target, target)} ({reason})")
        client.close()
    except zmq.Again:
        sys.exit(f"client.py: no answer from a cluster in {run_dir}")


if __name__ == "__main__":
    main()
