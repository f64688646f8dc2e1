#!/usr/bin/env bash
# libagro keeps the release's soname and symbols, and agro.h its constants' values and its structs' offsets.
source tests/compat/release.sh

symbols() {
    readelf --dynamic "$1/libagro.so" | grep -o 'soname: .*'
    nm --dynamic --defined-only --format=just-symbols "$1/libagro.so"
}
assert_kept symbols "$(symbols "$RELEASE_LIB")" "$(symbols "$TODAY_LIB")"

# declarations INCLUDE_DIR: as the compiler's debug information has them.
declarations() {
    cc -g -fno-eliminate-unused-debug-types -c -x c "$1/agro.h" -o "$TMP/header.o"
    readelf --debug-dump=info "$TMP/header.o" | awk -f tests/compat/declarations.awk
}
assert_kept "constants and fields" "$(declarations "$RELEASE/client")" "$(declarations client)"
