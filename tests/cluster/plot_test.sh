#!/usr/bin/env bash
# agro sim --plot: the picture is read back against its own axes.
source tests/support/cluster.sh

echo '[template.<b>&"x]
max_hp = 9000' >"$TMP/world.ini"
echo 'template,x,y,id
"<b>&""x",0,0,1' >"$TMP/spawns.csv"
printf '[world]\nspawns = spawns.csv\n' >>"$TMP/world.ini"
cat >"$TMP/fight.agro" <<'END'
0 spawn 2 npc 0 2
0 spawn 101 player 1 0
0 spawn 102 player 2 0
0 spawn 103 player 2 1
1 damage 101 1 100
1 damage 103 2 5
1.5 damage 102 1 200
3 fade 102 50 0.5
4 vanish 102
5 expect 1 target=101
END
sim=(agro sim "$TMP/fight.agro" --world "$TMP/world.ini")

assert_exit 0 "${sim[@]}" --events died
plain=$OUT
assert_exit 0 "${sim[@]}" --events died --plot "$TMP/plot.svg" --id 1 --workers 2
assert_equal "$OUT" "$plain"

assert_exit 0 python3 tests/support/read_plot.py "$TMP/plot.svg"
assert_equal "$OUT" 'Threat on <b>&"x 1, and its targets
attacker-101 1.00:100 5.05:end
attacker-102 1.50:200 3.00:150 3.50:200 4.00:end
1.00 s: target 101 (first)
2.00 s: target 102 (threat)
4.00 s: target 101 (lost)'

assert_exit 2 "${sim[@]}" --plot "$TMP/none.svg"
assert_contains "$ERR" '--plot and --id go together'
assert_exit 2 "${sim[@]}" --plot "$TMP/none.svg" --id 77
assert_contains "$ERR" 'no entity 77'
refute test -e "$TMP/none.svg"
assert_exit 2 "${sim[@]}" --plot "$TMP/missing/plot.svg" --id 1
assert_contains "$ERR" 'No such file or directory'

# No input is overwritten, by whatever name; an earlier plot is.
ln -s fight.agro "$TMP/link.svg"
inputs=$(cat "$TMP"/{fight.agro,world.ini,spawns.csv})
for refusal in 'fight.agro:the scenario' 'link.svg:the scenario' './world.ini:the world' 'spawns.csv:a file that is not SVG'; do
    assert_exit 2 "${sim[@]}" --plot "$TMP/${refusal%:*}" --id 1
    assert_contains "$ERR" "would overwrite ${refusal#*:}"
done
assert_equal "$(cat "$TMP"/{fight.agro,world.ini,spawns.csv})" "$inputs"
assert_exit 0 "${sim[@]}" --plot "$TMP/plot.svg" --id 1

# The manual's example ends with a switch, whose label must keep clear of the legend.
assert_exit 0 agro sim tests/scenarios/encounters/taunt.agro --plot "$TMP/taunt.svg" --id 1
assert_exit 0 python3 tests/support/read_plot.py "$TMP/taunt.svg"

# A failed expectation is when the picture is wanted most.
echo '5 expect 1 target=103' >>"$TMP/fight.agro"
assert_exit 1 "${sim[@]}" --plot "$TMP/failed.svg" --id 1
assert cmp "$TMP/plot.svg" "$TMP/failed.svg"

# A long run is sampled, and its marks stay exact.
printf '%s\n' '0 spawn 1 npc 0 0' '0 spawn 101 player 1 0' '100 damage 101 1 40' '201 expect 1 state=idle' >"$TMP/long.agro"
assert_exit 0 agro sim "$TMP/long.agro" --plot "$TMP/long.svg" --id 1
assert_exit 0 python3 tests/support/read_plot.py "$TMP/long.svg"
assert_matches "$OUT" 'attacker-101 10[0-9.]+:40 .*:end.100\.00 s: target 101'
