#!/usr/bin/env bash
# The page on a phone, by keyboard, and with the longest ids.
source tests/support/web.sh

printf '%s\n' '[template.npc]' 'movement = host' 'max_hp = 100000' '[template.ancient_warden_of_the_deep]' 'base = npc' \
    >"$TMP/world.ini"
printf '[template.%s]\n' "$(printf 'w%.0s' {1..63})" >>"$TMP/world.ini"
cluster_start "$TMP/world.ini" --stepped --workers 2
web_start
python3 tests/web/screens.py "$CLUSTER_PID"
web_stop
