#!/usr/bin/env bash
# What agro check says of abilities, and of monsters that can be killed for free.
source tests/support/cluster.sh

for shipped in examples/world.ini scripts/{demo/world,starter/world,bots/raid}.ini; do
    assert_exit 0 agro check "$shipped"
    assert_lacks "$OUT$ERR" $'\nnote '
    assert_lacks "$OUT$ERR" 'no template has'
done

echo "What --settings prints gives the same abilities"
agro check tests/fuzz/seeds/world/abilities.ini --settings >"$TMP/resolved.ini"
assert_exit 0 agro check "$TMP/resolved.ini" --settings
assert_equal "$OUT$ERR" "$(<"$TMP/resolved.ini")"
assert_matches "$OUT" 'abilities = molt, frost_bolt, mend.*first = 2\.\.4\.5.*become = shade'

# notes_are EXPECTED LINE...: of the world with those lines, which must load without a warning.
notes_are() {
    printf '%s\n' "${@:2}" >"$TMP/world.ini"
    assert_exit 0 agro check "$TMP/world.ini"
    assert_equal "$ERR" ""
    assert_equal "$(sed -n '/^note/,$p' <<<"$OUT" | cut -c12-)" "$1"
}

echo "Notes"
mapfile -t many < <(seq -f '[template.t%g]' 13000)
notes_are 't1, t2, t3 and 12997 more can be kited for free by whoever keeps out of reach;
set preset = fair in [world], or patience = 4
t1, t2, t3 and 12997 more can be shot for free from where there is no path;
set preset = fair in [world], or unreachable_immune = true' "${many[@]}"
notes_are '' '[template.wolf]' 'patience = 4' 'unreachable_immune = true'
fair=('[world]' 'preset = fair')
notes_are '' "${fair[@]}"
notes_are 'npc can be kited for free by whoever keeps out of reach;
set patience = 4' "${fair[@]}" '[template.npc]' 'patience = 0'
notes_are 'slug can be kited for free, being no faster than a player even when impatient;
set a patience_limit above 0, or a higher impatient_speed' "${fair[@]}" '[template.npc]' 'patience_limit = 0' \
    '[template.slug]' 'speed = 2.5' '[template.toad]' 'speed = 2.51'
notes_are 'bear, boar can be shot for free after giving up;
set homing = immune' "${fair[@]}" '[template.bear]' 'homing = reengage' '[template.boar]' 'homing = none' \
    '[template.pet]' 'homing = none' 'hostile_to = monsters'

notes_are '' "${fair[@]}" '[ability.bolt]' '[ability.nova]' '[template.mage]' 'abilities = bolt'
assert_contains "$OUT" "1 that no template has among its \`abilities\`: nova"
