#!/usr/bin/env bash
# One world of `make soak`: in too little memory, under every trouble, each acknowledgement is true.
source tests/support/cluster.sh

assert_exit 0 agro-soak --seed 3
assert_contains "$OUT" "worlds=1 fillings=3 emptyings=3"
assert_matches "$OUT" 'lost_replies=[1-9]'
