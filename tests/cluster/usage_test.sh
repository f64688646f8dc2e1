#!/usr/bin/env bash
# Help, wrong usage, and a cluster that is not there.
source tests/support/cluster.sh

assert_exit 0 agro --version
assert_matches "$OUT" '^agro [0-9]+\.[0-9]+\.[0-9]+$'

assert_exit 0 agro --help
mapfile -t subcommands < <(awk '/^  [a-z]/ { print $1 }' <<<"$OUT")
assert test "${#subcommands[@]}" -ge 10
for subcommand in "${subcommands[@]}"; do
    assert_exit 0 agro "$subcommand" --help
    assert_matches "$OUT" "Example.*agro $subcommand"
    assert_exit 2 agro "$subcommand" --no-such-option
    assert_contains "$ERR" no-such-option
done

# wrong MESSAGE ARGUMENT...
wrong() {
    assert_exit 2 agro "${@:2}"
    assert_contains "$ERR" "$1"
    assert_equal "$OUT" ""
}
wrong 'Usage: agro'
wrong "did you mean 'watch'" wach
wrong 'did you mean --workers' sim x.agro --worker 2
wrong "from 1 to 64, not '65'" sim x.agro --workers=65
wrong '--world lacks its WORLD.ini' sim x.agro --world --workers 2
wrong 'sim needs FILE' sim
wrong '--world lacks its WORLD.ini' sim x.agro --world=
wrong '--workers lacks its N' run --workers
wrong '--override lacks its FILE' run --override file 1 world tick
wrong "unknown option '-hx'" sim -hx
wrong "unknown option '-workers'; did you mean --workers" sim x.agro -workers 2

# No abbreviation counts, whatever else is wrong with it.
wrong "unknown option '--js'; did you mean --json" stats --js
wrong "unknown option '--js'" stats --js=1
wrong "unknown option '--date'; did you mean --data?" run --date=nats://user:secret@host/world
wrong "unknown option '--work'" run --work
wrong "unknown option '--he'" sim --he

# Each mistake below is found only if the words before it were understood.
wrong "cannot dump '-5'" dump -5
wrong "cannot dump '-.5'" dump --dir "$TMP" -.5
wrong "cannot dump '-'" dump -
wrong "cannot dump '--help'" dump -- --help
wrong "unexpected '--'" sim -- x.agro --
wrong "unexpected 'y.agro'" sim --workers 2 x.agro --workers=3 y.agro
wrong "--bot must be sniper, pingpong, rusher, runner, ledge, dancer or taunters, not '--x'" exploits --bot sniper --bot=--x
wrong "not '-x'" exploits --bot -x
wrong 'not both a.ini and b.ini' run a.ini --workers 2e0 --override --file 1 world '' '' b.ini
POSIXLY_CORRECT=1 assert_exit 0 agro sim x.agro -h
assert_contains "$OUT" 'Usage: agro sim'

wrong "unexpected 'y.agro'" sim x.agro y.agro
wrong missing.agro sim "$TMP/missing.agro"
wrong "cannot dump 'wolf'" dump wolf
wrong 'from 1 to 64' resize 0
wrong "unknown event 'dide'" watch --events dide
wrong '--json takes no value' stats --json=1
wrong 'command:2: damage lacks its amount' send 'vanish 1' 'damage 1 2'
wrong 'go together' send 'vanish 1' --key "$TMP/key"
wrong 'unknown subcommand' $'\033[31m'
assert_lacks "$ERR" $'\033'

# Together, since each gives a cluster a second to appear.
waiting=()
for subcommand in 'send vanish 1' step watch 'dump all' stats 'resize 2' reload; do
    read -ra words <<<"$subcommand"
    background agro "${words[@]}" 2>"$TMP/absent.${#waiting[@]}"
    waiting+=($!)
done
for i in "${!waiting[@]}"; do
    run wait "${waiting[i]}"
    assert_equal "$STATUS" 1
    assert_contains "$(<"$TMP/absent.$i")" "no cluster is running in $AGRO_DIR"
done

# That second is waited out, however fast the machine.
before=${EPOCHREALTIME/[.,]/}
assert_exit 1 agro send 'vanish 1'
assert test $((${EPOCHREALTIME/[.,]/} - before)) -ge 900000

assert_exit 0 agro send --list
assert_contains "$OUT" 'scale_threat SOURCE|all NPC FACTOR'
assert_exit 1 bash -c 'agro send --list >/dev/full'
assert_contains "$ERR" 'write'
