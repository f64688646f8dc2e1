#!/usr/bin/env python3
"""on_nats.py DIR COMMAND...: runs an `agro bench` command with a stream on three new NATS servers as its --data.

If the command freezes its leader, the server that leads the stream is frozen too, as if their host had been lost.
"""
import signal
import subprocess
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / 'support'))
from nats_servers import HOST, NatsServers  # noqa: E402

ADVISED = 'write_deadline: "2s"'  # by docs/failover.md


def has_frozen_child(pid):
    try:
        children = Path(f'/proc/{pid}/task/{pid}/children').read_text().split()
        return any(Path(f'/proc/{child}/stat').read_text().rpartition(') ')[2].startswith('T') for child in children)
    except OSError:
        return False


def freeze_with_leader(servers, bench):
    while not has_frozen_child(bench.pid):
        if bench.poll() is not None:
            return
        time.sleep(0.01)
    stream, = servers.ask('$JS.API.STREAM.NAMES')['streams']
    servers.processes[servers.leader(stream)].send_signal(signal.SIGSTOP)


def main(folder, *command):
    with NatsServers(folder, config=ADVISED) as servers:
        address = 'nats://' + ','.join(f'{HOST}:{port}' for port in servers.ports) + '/world'
        with subprocess.Popen([*command, '--data', address]) as bench:
            if 'freeze' in command:
                freeze_with_leader(servers, bench)
    return bench.returncode


if __name__ == '__main__':
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 2 else __doc__)
