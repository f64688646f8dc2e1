"""Runs a file's cases, each in a scratch folder, and reports them as cmocka does, which tests/run.sh counts."""
import signal
import sys
import tempfile
import time
import traceback
from pathlib import Path

WAIT_SECONDS = 180  # only a failing test waits this long


def wait_until(condition, what):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + WAIT_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, f'after {WAIT_SECONDS} s, still waiting for {what}'
        time.sleep(0.02)
    return value


def show_logs(folder):
    for log in sorted(folder.rglob('*.log')):
        print(f'{log.relative_to(folder)} ends:', *log.read_text(errors='replace').splitlines()[-12:], sep='\n    ')


def run_case(case):
    began = time.monotonic()
    with tempfile.TemporaryDirectory(prefix='agro-test.') as folder:
        try:
            case(Path(folder))
        except Exception:
            show_logs(Path(folder))
            traceback.print_exc(file=sys.stdout)
            print(f'[  FAILED  ] {case.__name__}')
            return False
    print(f'[       OK ] {case.__name__} ({time.monotonic() - began:.1f} s)')
    return True


def run_cases(*cases):
    """The command line may narrow them to those whose name holds one of its words."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    sys.stdout.reconfigure(line_buffering=True)
    chosen = [case for case in cases if any(word in case.__name__ for word in sys.argv[1:] or [''])]
    sys.exit(not all([run_case(case) for case in chosen]))
