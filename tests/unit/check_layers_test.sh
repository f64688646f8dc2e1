#!/usr/bin/env bash
# The check of layers passes a sound made-up tree, and names each kind of fault in it.
source tests/support/cluster.sh
checker=$PWD/scripts/check_layers.py

# add FILE LINE...
add() {
    mkdir -p "$(dirname "$1")"
    printf '%s\n' "${@:2}" >>"$1"
}

sound_tree() {
    cd "$(mktemp -d "$TMP/tree.XXXXXX")"
    add table '[s/low]' '[s/mid]' 'uses = s/low' '[s/top]' 'uses = s/mid s/api' 'never = s/low/secret.h' \
        '[s/api]' '[s/lib]' 'uses = s/api' 'behind = s/api/api.h'
    add s/low/low.h 'void low(void);'
    add s/low/low.c '#include "s/low/low.h"' 'void low(void) {}'
    add s/low/secret.h 'void secret(void);'
    add s/low/secret.c 'void secret(void) {}'
    add s/mid/mid.h '#include <stdio.h>'
    add s/api/api.h 'void offered(void);'
    add s/lib/lib.c '#include "s/api/api.h"' 'void offered(void) {}' 'void inner(void) {}'
    add s/top/top.h 'void top(void);'
    add s/top/top.c '#include "s/mid/mid.h"' '#include "s/low/low.h"' '#include "s/api/api.h"' \
        'void top(void) { low(); offered(); }'
}

check() {
    local source
    for source in s/*/*.c; do
        mkdir -p "obj/${source%/*}"
        cc -I. -c "$source" -o "obj/${source%.c}.o"
    done
    assert_exit "$1" "$checker" table obj s
}

# finds MESSAGE FILE LINE...: in a sound tree with those lines added.
finds() {
    sound_tree
    add "${@:2}"
    check 1
    assert_contains "$OUT$ERR" "$1"
}

sound_tree
check 0
assert_equal "$OUT$ERR" ''

finds 's/mid may not use s/api: s/mid/mid.h includes s/api/api.h' s/mid/mid.h '#include "s/api/api.h"'
finds 's/mid may not use s/api' s/mid/mid.h '#  include "../api/api.h"'
finds 's/mid may not use s/api' s/mid/mid.h '#include <s/api/api.h>'
finds 's/top may not use s/lib: s/top/a.c calls inner of s/lib/lib.c' s/top/a.c \
    'void inner(void); void a(void) { inner(); }'

finds 'never use s/low/secret.h: s/top/top.c includes s/mid/mid.h, which includes s/low/secret.h' \
    s/mid/mid.h '#include "s/low/secret.h"'
finds 'never use s/low/secret.h: s/top/a.c calls secret' s/top/a.c 'void secret(void); void a(void) { secret(); }'

finds 'the table lacks the folder s/new' s/new/new.h ''
finds '[s/new] uses s/typo, which the table lacks' table '[s/new]' 'uses = s/typo'
finds '[s/new] names s/gone.h, which does not exist' table '[s/new]' 'never = s/gone.h'
finds '[s/new] has the unknown key use' table '[s/new]' 'use = s/low'

# A cycle of folders needs none among files, and is a fault even where the table allows each step.
sound_tree
sed -i 's|^\[s/low\]|&\nuses = s/top|' table
add s/low/other.h '#include "s/top/top.h"'
check 1
assert_contains "$OUT" 'a cycle of folders: s/low -> s/top -> s/low'
assert_lacks "$OUT" 'may not use'
assert_lacks "$OUT" 'a cycle of files'

sound_tree
add s/low/low.c '#include "s/low/secret.h"'
check 0
add s/low/secret.c 'void low(void); void again(void) { low(); }'
check 1
assert_equal "$OUT" 'table: a cycle of files: s/low/low -> s/low/secret -> s/low/low
    s/low/low.c includes s/low/secret.h
    s/low/secret.c calls low of s/low/low.c'
