"""Runs agro's programs from AGRO_BIN."""
import json
import os
import re
import signal
import subprocess

from cases import WAIT_SECONDS, wait_until
from nats_servers import ENDS_WITH_PARENT

AGRO = os.path.join(os.environ['AGRO_BIN'], 'agro')
SANITIZER_REPORT = re.compile(r'ERROR: [A-Za-z]+Sanitizer|: runtime error: ')


def environment(variables):
    """The user's own credentials stay out of it."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith('NATS_')}
    return {**inherited, **{name: str(value) for name, value in (variables or {}).items()}}


def run_agro(*arguments, status=0, variables=None):
    """Returns all that it printed. A status of None takes any."""
    done = subprocess.run([*ENDS_WITH_PARENT, AGRO, *map(str, arguments)], env=environment(variables), text=True,
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          timeout=WAIT_SECONDS)
    assert status in (None, done.returncode), f'agro {arguments[0]} ended with {done.returncode}: {done.stdout}'
    assert not SANITIZER_REPORT.search(done.stdout), done.stdout
    return done.stdout


class Cluster:
    """One `agro run`, with a run folder of its own."""

    def __init__(self, folder, address, arguments, variables):
        self.dir = folder
        self.address = address
        self._log = folder.with_suffix('.log')
        with open(self._log, 'w') as log:
            self.process = subprocess.Popen(
                [*ENDS_WITH_PARENT, AGRO, 'run', '--workers', '1', '--dir', folder, '--listen', address,
                 *map(str, arguments)], env=environment(variables), stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    @property
    def log(self):
        return self._log.read_text()

    @property
    def is_running(self):
        return self.process.poll() is None

    @property
    def has_led(self):
        return 'ready: ' in self.log

    def await_log(self, text):
        wait_until(lambda: not self.is_running or text in self.log, f"'{text}' in {self._log.name}")
        assert text in self.log, f"{self.dir.name} ended with {self.process.returncode}, and never said '{text}'"
        return self

    def agro(self, *arguments, status=0):
        return run_agro(*arguments, '--dir', self.dir, status=status)

    def stats(self):
        """Empty if it does not answer."""
        text = self.agro('stats', '--json', status=None)
        return json.loads(text) if text.startswith('{') else {}

    def await_exit(self):
        return self.process.wait(WAIT_SECONDS)

    def stop(self):
        self.process.terminate()
        return self.await_exit()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def freeze(self):
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self.process.send_signal(signal.SIGCONT)
