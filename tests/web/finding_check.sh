#!/usr/bin/env bash
# Finding things on the page: the lists, the address, Find and following.
source tests/support/web.sh

printf '%s\n' '[template.npc]' 'movement = host' 'max_hp = 100000' 'swing_damage = 0' 'forget_after = 0' >"$TMP/world.ini"
cluster_start "$TMP/world.ini" --stepped --workers 3
web_start
python3 tests/web/finding.py
web_stop
