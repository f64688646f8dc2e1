#!/usr/bin/env bash
# The page while the cluster or the connection is frozen, late or replaced.
source tests/support/web.sh

printf '%s\n' '[world]' 'tick = 0.5' '[template.npc]' 'max_hp = 100000' 'swing_damage = 0' 'forget_after = 0' >"$TMP/world.ini"
# Each tick's workers open this file, so they hang for as long as it is a pipe that nobody reads.
export SNAG=$TMP/snag
AGRO_CRASH=transaction_begun:0:0:$SNAG cluster_start "$TMP/world.ini" --workers 2
web_start
python3 tests/web/freshness.py "$CLUSTER_PID" "$WEB_PID"
web_stop
