#!/usr/bin/env bash
# The ground on the page, and what it shows of the chosen NPC.
source tests/support/web.sh

grounds_start
web_start
python3 tests/web/ground.py "$TMP/lake.txt"
web_stop
