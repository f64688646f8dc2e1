#!/usr/bin/env bash
# The page beside the shipped raid, which is not in instance 0.
source tests/support/web.sh

cluster_start scripts/bots/raid.ini --workers 2
background agro bots scripts/bots/raid.lua --seconds 150 >/dev/null
wait_until stats_show '.fighting > 0'
web_start
python3 tests/web/raid.py
web_stop
