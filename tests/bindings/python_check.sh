#!/usr/bin/env bash
# The wheel, installed in a virtual environment.
source tests/bindings/setup.sh
"$PYTHON" -m venv venv
venv/bin/pip install --quiet --no-index --no-compile "$BINDINGS"/agro-*.whl
cp "$TESTS"/{behaviour,play}.py .

block bindings '## Python' python >example.py
assert_exit 0 venv/bin/python example.py
assert_equal "$OUT" "1 101"
block bindings '## Python' python 2 >example_aio.py
assert_exit 0 venv/bin/python example_aio.py
assert_equal "$OUT" "1 101"
save_wolf python wolf.py
check_wolf venv/bin/python wolf.py
check_commands venv/bin/python play.py
venv/bin/python -W error behaviour.py
check_keys venv/bin/python -c 'import agro, sys
with agro.connect(sys.argv[1], key_file=sys.argv[2], server_key_file=sys.argv[3], wait=60) as world:
    world.spawn(1, "npc", 0, 0)
    world.flush()'

assert_exit 1 venv/bin/python -c 'import agro; agro._library.SONAME = "absent.so"; agro.launch()'
assert_contains "$ERR" "agro._errors.Error: libagro is not installed"

flake8 --max-line-length 120 wolf.py example_aio.py
printf 'import agro\nagro.connect().damage(1, 2, 3, kind="fire")\n' >wrong.py
assert_exit 1 mypy --strict --python-executable venv/bin/python wolf.py example.py example_aio.py play.py wrong.py
assert_matches "$OUT" '^wrong.py:2: error: Argument "kind".*Found 1 error'
