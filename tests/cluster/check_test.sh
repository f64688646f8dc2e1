#!/usr/bin/env bash
# agro check: its summary, its errors, and that the settings page tells the truth.
source tests/support/cluster.sh

page=$PWD/docs/settings.md
example() {
    sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "$page"
}
for shipped in examples/world.ini scripts/demo/world.ini scripts/bots/raid.ini scripts/bots/exploits/arena.ini; do
    assert_exit 0 agro check "$shipped"
    assert_equal "$ERR" ""
done

mkdir "$TMP/world"
example ini >"$TMP/world/world.ini"
example csv >"$TMP/world/spawns.csv"
cd "$TMP"

# The table is found beside the world file, not in the working folder.
assert_exit 0 agro check world/world.ini
assert_equal "$ERR" ""
assert_contains "$OUT" "templates  4: npc, player, wolf, dire_wolf"
assert_contains "$OUT" "spawns     2"
assert_contains "$OUT" "x 120.5 to 124, y -40 to -38.25"

spawns="spawn 1000000001 wolf 120.5 -40 level=3 pack=1
spawn 1000000002 dire_wolf 124 -38.25 pack=1"
assert_exit 0 agro check world/world.ini --spawns
assert_equal "$OUT" "$spawns"

# A spreadsheet's "Unicode text", named with a path from Windows.
example csv | tr ',.' '\t,' | sed 's/$/\r/' | iconv -t UTF-16 >"world/north #2.txt"
example ini | sed 's/spawns.csv/"world\\north #2.txt"/' >windows.ini
assert_exit 0 agro check windows.ini --spawns
assert_equal "$OUT" "$spawns"

# What --settings prints is a world file that gives the same settings.
agro check world/world.ini --settings >resolved.ini
assert_exit 0 agro check resolved.ini --settings
assert_equal "$OUT" "$(<resolved.ini)"

# The page has every key, with its real default.
keys=0
while read -r key _ value; do
    assert grep -qF "| \`$key\` | $value |" "$page"
    keys=$((keys + 1))
done < <(sed '/^\[template.player\]/,$d' resolved.ini | grep ' = ')
assert test "$keys" -ge 44

# One run reports the problems of both files.
printf '[world]\nspawns = bad.csv\n[template.a]\nsped = 1\nlevel = -1\nbase = a\n' >bad.ini
printf 'template,x,y\na,"1,200",0\nnpx,0,0\n' >bad.csv
assert_exit 2 agro check bad.ini
assert_equal "$OUT" ""
assert_equal "$(cut -d: -f1,2 <<<"$ERR" | xargs)" "bad.ini:4 bad.ini:5 bad.ini:6 bad.csv:2 bad.csv:3"

assert_exit 2 agro check missing.ini
assert_contains "$ERR" "missing.ini: cannot read the file"
assert_exit 2 agro check
