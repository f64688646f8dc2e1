#!/usr/bin/env bash
# Usage: run.sh WORK_DIR. Runs the lines of the README's sh blocks in order, as a new user would.
# Each line that starts with `make` gets a copy of this tree in which nothing is built; the others go on where the last
# left off. What is installed goes to WORK_DIR/prefix, without sudo. WORK_DIR is left only after a failure.
work=$(realpath -m "${1:?}")
export PREFIX=$work/prefix
AGRO_BIN=$PREFIX/bin
source tests/support/cluster.sh
unset MAKEFLAGS MAKELEVEL MFLAGS MODE BUILD ONLY DESTDIR DEB_DIR

checkout=$PWD
rm -rf "$work"
mkdir -p "$work"
cd "$work"

enter_fresh_tree() {
    cd "$(mktemp -d "$work/tree.XXXXXX")"
    tar -c -C "$checkout" --anchored --exclude='./build*' --exclude=./.git . | tar -x
}

cluster_answers() {
    if is_gone "$CLUSTER_PID"; then fail "the cluster ended before it was ready"; fi
    agro stats >/dev/null 2>&1
}

run_line() {
    local line=${1//sudo make/make} started=$SECONDS
    [[ -z ${SKIP:-} || $1 != *"$SKIP"* ]] || { echo "readme: skipped: $1" && return; }
    [[ ! $line =~ sudo|PREFIX=|DESTDIR= ]] || fail "this could reach outside $work: $1"
    echo "readme: $1"
    [[ $line != make* ]] || enter_fresh_tree
    [[ $line != agro* ]] || assert test -x "$AGRO_BIN/agro"
    if [[ $line == *'&' ]]; then
        [[ $line == 'agro run'* && -z $CLUSTER_PID ]] || fail "only one 'agro run' can go to the background: $1"
        bash -c "exec ${line%&}" >"$CLUSTER_LOG" 2>&1 &
        CLUSTER_PID=$!
        wait_until cluster_answers
    else
        bash -e -o pipefail -c "$line" </dev/null || fail "exit $? from '$1', in $PWD"
    fi
    echo "readme: ok after $((SECONDS - started)) s"
}

# shellcheck disable=SC2016
mapfile -t lines < <(sed -nE '/^```sh$/,/^```$/ { /^```/d; s/(^| +)#.*//; /./p }' "$checkout/README.md")
((${#lines[@]})) || fail "the README has no commands"
for line in "${lines[@]}"; do
    run_line "$line"
done
[[ -z $CLUSTER_PID ]] || cluster_stop

# These must work with no `make` before them. Only their prerequisites are in question, so they need no optimising.
export CFLAGS='-O0 -g0 -fno-lto'
run_line 'make install'
"$checkout/scripts/install-packages.sh" deb-check
run_line 'make deb && dpkg-deb --info build/agro_*.deb && lintian --fail-on error build/agro_*.deb'
# It only warns of a line that it ignores, so any word about the unit is a failure.
assert_exit 0 systemd-analyze verify --man=no "$PREFIX"/lib/systemd/system/agro{,-standby}.service
assert_lacks "$OUT$ERR" agro.service

rm -rf "$work"
echo "readme: every command works"
