#!/usr/bin/env bash
# The installed library exports what agro.h declares and nothing else, and links from C and C++, shared and static.
source tests/support/installed.sh
install_and_leave_checkout

cc -fsyntax-only -aux-info declared.txt -x c "$PREFIX/include/agro.h"
declared=$(sed -n 's/.*agro\.h.* extern .*\b\(agro_[a-z_]*\) (.*/\1/p' declared.txt | sort)
assert_contains "$declared" agro_open
symbols() {
    nm --defined-only "$@" | awk 'NF == 3 { print $3 }' | sort
}
assert diff <(echo "$declared") <(symbols --dynamic "$PREFIX/lib/libagro.so")
assert diff <(echo "$declared") <(symbols --extern-only "$PREFIX/lib/libagro.a")
assert_contains "$(readelf --dynamic "$PREFIX/lib/libagro.so")" "soname: [libagro.so.1]"
refute grep -iE 'zmq|protobuf' <(cc -E -P "$PREFIX/include/agro.h")

cat >probe.c <<'END'
#include <agro.h>
#include <stdio.h>

/* A game may use the names that the library uses inside. */
int rundir_open, agro__request__descriptor;

int main(void)
{
    agro_error_t error;
    agro_config_t config = agro_default_config();
    config.wait_ms = 1;
    if (agro_open(&config, &error))
        return 1;
    printf("%s %s %d\n", agro_version(), agro_reason_name(AGRO_REASON_SOURCE_DEAD),
           error.code == AGRO_ERROR_NOT_CONNECTED);
    return 0;
}
END
build_client cc -std=c11 probe.c -o from-c
build_client c++ -std=c++11 -x c++ probe.c -o from-c++
read -ra flags <<<"$(pkg-config --static --cflags --libs agro | sed 's/-lagro/-l:libagro.a/')"
cc "${SANITIZERS[@]}" probe.c "${flags[@]}" -o static
assert_lacks "$(readelf --dynamic static)" libagro.so

for program in from-c from-c++ static; do
    assert_exit 0 "./$program"
    assert_equal "$OUT" "$(pkg-config --modversion agro) source_dead 1"
done

# C++17 takes a number in braces only for an enum that can hold any such number.
{
    echo '#include <agro.h>'
    cc -E -P "$PREFIX/include/agro.h" | tr '\n' ' ' | grep -oE 'enum \{[^}]*\} agro_[a-z_]+' |
        sed 's/.* \(.*\)/\1 later_\1{1000000u};/'
} >later.cc
assert grep -q later_agro_state_t later.cc
build_client c++ -std=c++17 -fsyntax-only later.cc
