#!/usr/bin/env python3
"""Real NATS servers with JetStream, on free ports of 127.0.0.1.

    nats_servers.py DIR                    starts three, prints {"ports": [...], "pids": [...]} once JetStream is ready,
                                           and stops them when standard input closes or a signal comes
    nats_servers.py --leader STREAM PORT...  prints the index of the port whose server leads that stream, from 0
"""
import json
import os
import random
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

HOST = '127.0.0.1'
WAIT_SECONDS = 90  # only a failure waits this long
# The kernel ends the child if this process is killed. It goes by the thread, so start children from the main one.
ENDS_WITH_PARENT = ['setpriv', '--pdeathsig', 'KILL']
_given_ports = set()


def free_port():
    """From below those of outgoing connections, so that none takes it while its server is down."""
    while True:
        port = random.SystemRandom().randrange(12000, 32000)
        with socket.socket() as probe:
            try:
                probe.bind((HOST, port))
            except OSError:
                continue
        if port not in _given_ports:
            _given_ports.add(port)
            return port


def program():
    tools = Path(__file__).resolve().parents[2] / 'build' / 'tools'
    path = shutil.which('nats-server', path=f'{os.environ.get("PATH", "")}:/usr/sbin:{tools}')
    if not path:
        raise FileNotFoundError('there is no nats-server; scripts/unpack-nats-server.sh fetches one')
    return path


def request(port, subject, body=None, login=None):
    """One request to JetStream's API, on a connection of its own. None if nothing answers within a second."""
    payload = json.dumps(body).encode() if body is not None else b''
    try:
        with socket.create_connection((HOST, port), timeout=1) as link, link.makefile('rb') as lines:
            lines.readline()
            inbox = f'_INBOX.{os.urandom(8).hex()}'
            link.sendall(f'CONNECT {json.dumps({"verbose": False, **(login or {})})}\r\nSUB {inbox} 1\r\n'
                         f'PUB {subject} {inbox} {len(payload)}\r\n'.encode() + payload + b'\r\n')
            for line in lines:
                if line.startswith(b'MSG '):
                    return json.loads(lines.read(int(line.split()[-1])))
    except OSError:
        pass
    return None


def ask(ports, subject, body=None, login=None, until=lambda answer: 'error' not in answer):
    """Tries the servers in turn until one gives an answer that will do."""
    deadline = time.monotonic() + WAIT_SECONDS
    answer = None
    while time.monotonic() < deadline:
        for port in ports:
            answer = request(port, subject, body, login)
            if answer is not None and until(answer):
                return answer
        time.sleep(0.05)
    raise TimeoutError(f'{subject} got {answer}')


def stream_leader(ports, stream, login=None):
    """The port of the server that leads it. Waits while none does."""
    info = ask(ports, f'$JS.API.STREAM.INFO.{stream}', login=login,
               until=lambda answer: answer.get('cluster', {}).get('leader'))
    return int(info['cluster']['leader'].removeprefix('port-'))


class NatsServers:
    """A cluster, or with a count of 1 a lone server. `config` is more text for each server's file."""

    def __init__(self, folder, count=3, config='', login=None):
        self.folder = Path(folder).resolve()
        self.login = login
        self.ports = [free_port() for _ in range(count)]
        self.processes = [None] * count
        self._routes = [free_port() for _ in range(count)]
        self.folder.mkdir(parents=True, exist_ok=True)
        for index in range(count):
            (self.folder / f'{index}.conf').write_text(self._config(index) + config + '\n')

    def _config(self, index):
        text = (f'server_name: "port-{self.ports[index]}"\nlisten: "{HOST}:{self.ports[index]}"\n'
                f'jetstream {{ store_dir: "{self.folder / str(index)}" }}\n')
        if len(self.ports) == 1:
            return text
        routes = ', '.join(f'"nats://{HOST}:{port}"' for port in self._routes)
        return text + (f'cluster {{ name: "test-{self._routes[0]}", listen: "{HOST}:{self._routes[index]}", '
                       f'routes: [{routes}] }}\n')

    def __enter__(self):
        try:
            for index in range(len(self.ports)):
                self.start(index)
            self.await_ready()
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        for index in range(len(self.ports)):
            self.kill(index)

    def log(self, index):
        return (self.folder / f'{index}.log').read_text()

    def start(self, index):
        """Also again, with its ports and what it had stored."""
        with open(self.folder / f'{index}.log', 'w') as log:
            self.processes[index] = subprocess.Popen(
                [*ENDS_WITH_PARENT, program(), '-c', self.folder / f'{index}.conf'], stdin=subprocess.DEVNULL,
                stdout=log, stderr=log)
        deadline = time.monotonic() + WAIT_SECONDS
        while 'Server is ready' not in self.log(index):
            if self.processes[index].poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f'nats-server did not start:\n{self.log(index)}')
            time.sleep(0.01)

    def kill(self, index):
        if self.processes[index]:
            self.processes[index].kill()
            self.processes[index].wait()

    def await_ready(self):
        """A cluster is ready once it can place a stream on all of its servers."""
        if len(self.ports) > 1:
            self.ask('$JS.API.STREAM.CREATE.ready', {'name': 'ready', 'num_replicas': len(self.ports)})
            self.ask('$JS.API.STREAM.DELETE.ready',
                     until=lambda answer: answer.get('success') or answer['error']['code'] == 404)

    def ask(self, subject, body=None, **conditions):
        return ask(self.ports, subject, body, self.login, **conditions)

    def leader(self, stream):
        """The index of the server that leads it."""
        return self.ports.index(stream_leader(self.ports, stream, self.login))


def serve(folder):
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda *_: sys.exit(0))
    with NatsServers(folder) as servers:
        print(json.dumps({'ports': servers.ports, 'pids': [server.pid for server in servers.processes]}), flush=True)
        sys.stdin.read()


if __name__ == '__main__':
    if len(sys.argv) > 3 and sys.argv[1] == '--leader':
        given = [int(port) for port in sys.argv[3:]]
        print(given.index(stream_leader(given, sys.argv[2])))
    elif len(sys.argv) == 2 and not sys.argv[1].startswith('-'):
        serve(sys.argv[1])
    else:
        sys.exit(__doc__)
