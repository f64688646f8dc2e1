#!/usr/bin/env bash
# Commands and options that the release refused stay refused when its journal replays, even if they exist today.
source tests/compat/release.sh

build_released_client tests/compat/send_everything.c "$TMP/send-everything"
released cluster_start --stepped --workers 1 --data "$TMP/data"
LD_LIBRARY_PATH=$RELEASE_LIB assert "$TMP/send-everything"
cluster_kill

# A replay fails if a tick's events differ from those recorded.
for side in released today; do
    $side assert_exit 0 agro replay "$TMP/data" --events spawned
    mv "$TMP/run.out" "$TMP/$side.replayed"
done
assert_same "the replay" "$TMP"/{released,today}.replayed
