#!/usr/bin/env bash
# The set-up script, on a PATH of stand-ins that only record what they are asked.
source tests/support/cluster.sh

mkdir "$TMP/path"
ln -s "$BASH" "$(command -v env)" "$TMP/path"
stand_in() {
    printf '#!%s\n%s\n' "$BASH" "$2" >"$TMP/path/$1"
    chmod +x "$TMP/path/$1"
}
set_up() {
    : >"$TMP/calls"
    PATH=$TMP/path scripts/install-packages.sh "$@"
}

assert_exit 0 set_up build
assert_contains "$OUT" "no apt"
assert_contains "$OUT" libzmq3-dev
assert_exit 2 set_up nonsense

stand_in apt-get "echo apt-get \$* >>$TMP/calls"
stand_in dpkg-query '[[ $* == *libcsv-dev ]] && echo not-installed || echo installed'
stand_in id 'echo 0'
assert_exit 0 set_up lint
assert_equal "$OUT$(<"$TMP/calls")" ""
assert_exit 0 set_up build lint
assert_equal "$OUT" "Installing missing Debian packages: libcsv-dev"
assert_matches "$(<"$TMP/calls")" '^apt-get update.*apt-get install .*=120 libcsv-dev$'

stand_in id 'echo 1000'
assert_exit 1 set_up build
assert_contains "$ERR" "apt-get install --no-install-recommends libcsv-dev"
assert_equal "$(<"$TMP/calls")" ""

stand_in sudo "echo sudo \$* >>$TMP/calls"
assert_exit 0 set_up build
assert_contains "$OUT" "with sudo"
assert_matches "$(<"$TMP/calls")" '^sudo apt-get update.*sudo .*apt-get install .*libcsv-dev$'
