#!/usr/bin/env bash
# The page of agro web, in headless Chromium.
source tests/support/web.sh

export HOSTILE_NAME='<img/src=x/onerror=document.title=1>&lt'
printf '[world]\nspawns = spawns.csv\n[template.%s]\nmax_hp = 5000\nmovement = host\n' "$HOSTILE_NAME" >"$TMP/world.ini"
printf 'id,template,x,y\n18446744073709551615,%s,0,0\n' "$HOSTILE_NAME" >"$TMP/spawns.csv"
cluster_start "$TMP/world.ini" --stepped --workers 2
web_start
python3 tests/web/page.py "$CLUSTER_PID"
web_stop
