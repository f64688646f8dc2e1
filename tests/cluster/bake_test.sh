#!/usr/bin/env bash
# agro bake on 3D models: the manual's examples, each type of file, the picture, and what it refuses.
source tests/support/cluster.sh

page=$PWD/docs/maps.md
write_gltf=$PWD/tests/support/write_gltf.py
cd "$TMP"

# Assimp leaks a handle when a glTF file's buffer is short.
echo 'leak:Assimp::DefaultIOSystem::Open' >leaks
export LSAN_OPTIONS=suppressions=$TMP/leaks:print_suppressions=0

# block KIND [N]: the page's first or Nth of that kind.
block() {
    awk -v start="\`\`\`$1" -v n="${2:-1}" 'inside && /^```/ { exit } inside; $0 == start && !--n { inside = 1 }' "$page"
}
block xml >yard.tmx
block obj >yard.obj
block ini >world.ini
block agro >chase.agro
for n in 2 1; do
    block console $n | sed -n 's/^\$ //p' >commands.sh
    assert_exit 0 bash -e commands.sh
    assert_equal "$(grep -v '^hash ' <<<"$OUT")" "$(block console $n | grep -v '^\$ ')"
done

assert_lacks "$(ldd "$AGRO_BIN"/{agro,agro-coordinator,agro-zoneworker} "$AGRO_BIN/../lib/libagro.so")" assimp
assert_lacks "$(ldd "$AGRO_BIN"/{agro,agro-coordinator,agro-zoneworker} "$AGRO_BIN/../lib/libagro.so")" Recast
assert_contains "$(script -qec 'agro bake yard.obj -o /dev/null' /dev/null </dev/null)" 'baking'

# same_map SOURCE OPTION...
same_map() {
    assert_exit 0 agro bake "$@" -o same.agromap
    assert_equal "$ERR" ''
    assert cmp yard.agromap same.agromap
}
{ printf '\xef\xbb\xbfmtllib gone.mtl\r\n' && sed -E '/^f/s| ([0-9])| \1/1/1|g; s/^v /\tv  \\\r\n/; s/$/ # a note\r/' yard.obj; } >SAVED.OBJ
same_map SAVED.OBJ
awk '/^v/ { print "v", $2 * 100, -$4 * 100, $3 * 100; next } 1' yard.obj >centimetres.obj
same_map centimetres.obj --up z --scale 0.01

python3 "$write_gltf" floor 100
for type in gltf glb; do
    assert_exit 0 agro bake floor.$type --navmesh --sight yard.obj -o floor.agromap
    assert_contains "$OUT$ERR" '20 by 10 units, from 100 -10 3 to 120 0 3; 4 polygons, 1 island'
    assert_exit 0 agro bake floor.$type -o floor.agromap
    assert_contains "$OUT" 'from 100.9 -9.1 3 to 119.2 -0.7 3; 1 polygon, 1 island'
done
python3 "$write_gltf" far 9000000
assert_exit 0 agro bake far.glb -o far.agromap
assert_contains "$OUT" 'from 9000000.9 -9.1 3 to 9000019.2 -0.7 3'
assert_contains "$ERR" 'move it with --offset'
assert_exit 0 agro bake floor.glb --offset 8999900 0 0 -o same.agromap
assert cmp far.agromap same.agromap

# A navigation mesh hides nobody behind a wall, unless the level comes with it.
head -n 5 yard.obj >nav.obj
printf 'set template.npc aggro_radius=10\n0 spawn 1 npc 8 5\n0 spawn 101 player 12 5\n' | tee seen.agro >unseen.agro
echo '1 expect 1 target=101' >>seen.agro
echo '1 expect 1 state=idle' >>unseen.agro
assert_exit 0 agro bake nav.obj --navmesh -o yard.agromap
assert_contains "$ERR" 'only its floors block sight'
assert_exit 0 agro sim seen.agro --world world.ini
assert_exit 0 agro bake nav.obj --navmesh --sight yard.obj -o yard.agromap
assert_exit 0 agro sim unseen.agro --world world.ini

name=$'<b>&\001.obj'
sed 's/ -10$/ -20/' yard.obj >"$name"
assert_exit 0 agro bake "$name" -o two.agromap --preview two.svg
assert_exit 0 python3 -c '
import sys, xml.etree.ElementTree as tree
parts = list(tree.parse(sys.argv[1]).iter())
print(ascii(next(part.text for part in parts if part.text and ".obj" in part.text)))
print(len({part.get("fill") for part in parts if part.get("class", "").startswith("island")}))' two.svg
assert_equal "$OUT" "'<b>&\\ufffd.obj'"$'\n2'

# refused MESSAGE ARGUMENT...: the old map stays.
cp yard.agromap old.agromap
refused() {
    assert_exit 2 agro bake "${@:2}" -o old.agromap
    assert_contains "$ERR" "$1"
    assert cmp old.agromap yard.agromap
}
# refused_obj MESSAGE TEXT
refused_obj() {
    printf '%b\n' "$2" >bad.obj
    refused "$1" bad.obj
}
refused 'No such file' gone.obj
refused 'No such file' gone.glb
refused 'cannot tell its type' yard.fbx
refused 'for Tiled maps only' yard.obj --walls Walls
refused 'none of the options for 3D' yard.tmx --radius 1
refused 'only --climb applies' yard.obj --navmesh --radius 1
refused '--sight goes with --navmesh' yard.obj --sight yard.obj
refused '--climb must be less than --height' yard.obj --climb 2
refused '--height must be 3 to 255 times' yard.obj --cell-height 1
refused '--up takes y or z' yard.obj --up x
refused 'no floor with room to walk on' yard.obj --scale 0.01
refused 'check --scale, or raise --cell' yard.obj --scale 1000
refused 'positions are within 10000000 of 0' yard.obj --offset 9999990 0 0
refused 'named twice' yard.obj --preview ./yard.obj
refused_obj 'it has no faces' 'v 0 0 0'
refused_obj "bad.obj:2: a corner needs three numbers, and its y is '1,5'" 'v 0 0 0\nv 0 1,5 0'
refused_obj 'bad.obj:3: a face needs three corners' 'v 0 0 0\nv 1 0 0\nf 1 2'
refused_obj 'bad.obj:2: a face names corner 3, and the file has 1' 'v 0 0 0\nf 1 2 3'
refused_obj 'raise --cell-height' 'v 0 0 0\nv 1 0 0\nv 0 2000 0\nf 1 2 3'
for type in gltf glb; do
    for bytes in 0 10 30 400 -1; do
        head -c $bytes floor.$type >cut.$type
        refused 'cut short' cut.$type
    done
done
truncate -s 50 floor.bin
refused 'cut short' floor.gltf
assert_exit 1 agro bake yard.obj -o gone/yard.agromap
assert_contains "$ERR" 'cannot write gone/yard.agromap'
assert_exit 2 agro bake yard.obj
assert_contains "$ERR" 'needs -o'
