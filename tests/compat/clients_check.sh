#!/usr/bin/env bash
# The release's examples, libagro and `agro` tool print the same against today's cluster as against their own. So does
# its C example with today's libagro, whether swapped in or compiled against.
source tests/compat/release.sh

cp "$RELEASE"/examples/* "$RELEASE/proto/agro.proto" "$TMP"
build_released_client "$TMP/game.c" "$TMP/game"
cc -std=c11 "${SANITIZERS[@]}" -Iclient "$TMP/game.c" -L"$TODAY_LIB" -lagro -o "$TMP/game-rebuilt"
protoc --proto_path="$TMP" --python_out="$TMP" agro.proto

# c_example PROGRAM LIBRARY_DIR: stops in mid-fight, and resumes.
c_example() {
    rm -f "$TMP/fight.save"
    LD_LIBRARY_PATH=$2 "$TMP/$1" "$TMP/fight.save" 25
    LD_LIBRARY_PATH=$2 "$TMP/$1" "$TMP/fight.save"
}

python_example() {
    /usr/bin/python3 "$TMP/client.py"
}

tool_session() {
    agro send --step 'spawn 1 npc 0 0' 'spawn 101 player 1 0' 'spawn 102 player 2 0'
    agro send --step 'damage 101 1 5' 'damage 102 1 9 kind=spell' 'taunt 101 1 3' 'despawn 999' 2>&1 || echo "exit $?"
    agro resize 3
    agro reload
    agro step 20
    agro watch --from 0 --until 1
    agro dump all
    agro dump 1 --json
    agro why 1
    agro stats >/dev/null
    agro bots party --count 10 --seconds 5 --json | jq -c '{tallies, refusals}'
}

# on_cluster SIDE COMMAND...: on a new cluster of that side.
on_cluster() {
    $1 cluster_start "$TMP/world.ini" --workers 2 --stepped
    released "${@:2}" >"$TMP/$1"
    cluster_stop
}

on_cluster released c_example game "$RELEASE_LIB"
on_cluster today c_example game "$RELEASE_LIB"
assert_same "the C example's output with the release's libagro" "$TMP"/{released,today}
for program in game game-rebuilt; do
    on_cluster today c_example $program "$TODAY_LIB"
    assert_same "the output of $program with today's libagro" "$TMP"/{released,today}
done

for session in python_example tool_session; do
    on_cluster released $session
    on_cluster today $session
    assert_same "the output of $session" "$TMP"/{released,today}
done
