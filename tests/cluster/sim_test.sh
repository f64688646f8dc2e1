#!/usr/bin/env bash
# What `agro sim` prints, how it exits, and that it leaves nothing behind.
source tests/support/cluster.sh
mkdir "$TMP/private"
export TMPDIR=$TMP/private
cd "$TMP"

cat >fight.agro <<'END'
set template.ogre max_hp=80
0    spawn 1 ogre 0 0
0    spawn 101 player 1 0
0.96 expect 1 hp=30        # the same tick as the next line, and checked after it
1    damage 101 1 50
1    damage 101 1 -1
1    expect-event refused command=damage id=1 reason=bad_value count=1
2    kill 1 killer=101
2    expect-event credit id=1 other=101
END
assert_exit 0 agro sim fight.agro
assert_equal "$ERR" ""
assert_matches "$OUT" $'^0.00 spawned id=1\n0.00 spawned id=101\n1.00 '
assert_contains "$OUT" $'\n1.00 damaged id=1 source=101 amount=50 hp=30\n'
assert_contains "$OUT" $'\n1.00 combat id=101 on=true\n'
assert_contains "$OUT" $'\n2.00 died id=1 killer=101 tap=101 top=101\n'
assert_lacks "$OUT" credit
assert_matches "$OUT" $'\nhash [0-9a-f]{16}$'
hash=${OUT##*$'\n'}

assert_exit 0 agro sim fight.agro --events target
assert_equal "$OUT" $'1.00 target id=1 target=101 reason=first\n'"$hash"

# Every failed expectation is reported, and the run goes on.
printf '3 expect 1 state=idle\n3 expect 7 hp=1\n4 expect-event died count=2\n' | cat fight.agro - >fails.agro
assert_exit 1 agro sim fails.agro
assert_equal "$ERR" 'fails.agro:10: expect 1 state: wanted idle, found dead
fails.agro:11: expect 7 hp: wanted 1, found absent
fails.agro:12: expect-event died count=2: wanted 2, found 1'
assert_contains "$OUT" 'hash '

# `set` wins over the world file, whose spawn table is there from the first tick.
printf '[world]\ntick=0.025\nspawns=spawns.csv\n[template.ogre]\nmax_hp=5\nspeed=1\n' >world.ini
printf 'id,template,x,y\n9,ogre,4,0\n' >spawns.csv
printf 'set template.ogre max_hp=7\n0 expect 9 hp=7 x=4\n0.025 despawn 9\n' >on-top.agro
assert_exit 0 agro sim on-top.agro --world world.ini
assert_contains "$OUT" '0.025 despawned id=9'

# A misspelt template is the cluster's to refuse, and gets one warning.
printf 'set template.troll\n0 spawn 1 trol 0 0\n0 spawn 2 Troll 0 0\n1 spawn 3 trol 0 0\n1 update 2 template=nps\n' >typo.agro
assert_exit 0 agro sim typo.agro
assert_equal "$(grep -c unknown_template <<<"$OUT")" 3
assert_equal "$(cut -d';' -f1 <<<"$ERR")" "typo.agro:2: warning: unknown template 'trol' (did you mean 'troll'?)
typo.agro:5: warning: unknown template 'nps' (did you mean 'npc'?)"

# unusable TEXT MESSAGE
unusable() {
    printf '%b' "$1" >bad.agro
    assert_exit 2 agro sim bad.agro
    assert_contains "$ERR" "$2"
    assert_equal "$OUT" ""
}
unusable '# nothing\n' 'bad.agro: nothing to run'
unusable '\nset template.ogre max_hpp=5\n0 end\n' 'bad.agro:2:'
unusable '0 spawn 1 npc 0 0\n1 damage 0 1 lots\n' 'bad.agro:2: amount must be'
unusable '0 damage 0 1 2.000\n' "bad.agro:1: amount '2.000' is ambiguous"
unusable '0 vanish 1.000\n' "'1.000' is ambiguous"
unusable '0 spawn 1 npc 0 0\n999999999 end\n' 'bad.agro:2: this time never comes'

# A sim that is killed takes its cluster along.
printf '0 spawn 1 npc 0 0\n0 expect 1 hp=100\n100000000 end\n' >long.agro
background agro sim long.agro >long.out
sim=$!
wait_until test -s long.out
coordinator=$(ps -o pid= --ppid "$sim" | tr -d ' ')
stop "$sim" KILL
wait_until is_gone "$coordinator"
assert_equal "$(ls -A "$TMPDIR")" ""

# A fade changes what a list shows, so the next review reports it when it starts and when it ends.
printf '0 spawn 1 npc 0 0\n0 spawn 2 player 1 0\n0 damage 2 1 50\n1.5 fade 2 40 2\n9 end\n' >"$TMP/fade.agro"
assert_exit 0 agro sim "$TMP/fade.agro" --events meter
assert_equal "$(awk '$2 == "meter" { print $1, $5 }' <<<"$OUT" | xargs)" "0.00 threat=50 2.00 threat=10 4.00 threat=50"
