#!/usr/bin/env bash
# What the page must not hide: holders, targets, fighting NPCs, zones, and a panel that other viewers crowd out.
source tests/support/web.sh

printf '%s\n' '[template.npc]' 'movement = host' 'max_hp = 100000' 'swing_damage = 0' '[template.wolf]' 'base = npc' \
    '[template.grudge]' 'base = npc' 'forget_after = 0' >"$TMP/world.ini"
cluster_start "$TMP/world.ini" --stepped --workers 12
web_start
python3 tests/web/truth.py
web_stop
