#!/usr/bin/env bash
# The test runner and the assertions must be able to fail.
source tests/support/cluster.sh

mkdir "$TMP/tests"
sample() {
    cat >"$TMP/tests/$1.sh"
}

sample passes <<<'echo quiet when passing'
sample fails <<<'echo the cause; exit 3'
sample cases <<<"printf '[       OK ] a\n[       OK ] b\n[  FAILED  ] c\n[  FAILED  ] 1 test(s), listed below:\n[  FAILED  ] c\n'; exit 1"
sample hangs <<<'sleep 60'
sample litters <<<"sleep 60 & echo \$! >$TMP/litter"

assert_exit 1 tests/run.sh "$TMP/logs" "$TMP"/tests/{passes,fails,cases,litters}.sh
assert_equal "${OUT##*$'\n'}" "4 passed, 2 failed"
assert_contains "$OUT" "| the cause"
assert_lacks "$OUT" "quiet when passing"
wait_until is_gone "$(<"$TMP/litter")"

assert_exit 1 env TEST_SECONDS=1 tests/run.sh "$TMP/logs" "$TMP/tests/hangs.sh"
assert_contains "$OUT" "stopped after 1 s"
assert_exit 0 tests/run.sh "$TMP/logs" "$TMP/tests/passes.sh"
assert_exit 1 tests/run.sh "$TMP/logs"

for wrong in false 'assert false' 'refute true' 'assert_equal a b' 'assert_contains abc x' 'assert_lacks abc b' \
    'assert_matches abc ^b' 'assert_exit 2 true' 'WAIT_SECONDS=0 wait_until false'; do
    sample wrong <<<"source tests/support/cluster.sh; $wrong; exit 0"
    if bash "$TMP/tests/wrong.sh" 2>"$TMP/said"; then exit 1; fi
    assert_contains "$(<"$TMP/said")" "wrong.sh:1"
done
