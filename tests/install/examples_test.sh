#!/usr/bin/env bash
# The program on the integration page and the two examples, built from installed files and run on real clusters.
source tests/support/installed.sh
install_and_leave_checkout

# block LANGUAGE: the page's first code block of that kind.
block() {
    awk -v fence="\`\`\`$1" 'inside && $0 == "```" { exit } inside { print } $0 == fence { inside = 1 }' \
        "$PREFIX/share/doc/agro/integration.md"
}

block ini >world.ini
block c >first.c
build_client cc -std=c11 first.c -o first
cluster_start world.ini --workers 2
assert_exit 0 ./first
assert_equal "$OUT" "$(block text)"
cluster_stop

shared=$(pkg-config --variable=protodir agro)
cp "$shared"/examples/* .
build_client cc -std=c11 game.c -o game
cluster_start world.ini --workers 2 --stepped

assert_exit 0 ./game fight.save 25
assert_equal "$OUT$ERR" "spawned: the ogre has 200 health and fights nobody
the ogre turns on the tank (first)
the ogre turns on the healer (threat)"
assert_exit 0 ./game fight.save 1
assert_equal "$OUT$ERR" "resumed: the ogre has 140 health and fights healer"

# A cluster without a data folder comes back empty, and the game fills it from its own save.
cluster_stop
cluster_start world.ini --workers 2 --stepped
assert_exit 0 ./game fight.save
assert_matches "$OUT$ERR" '^spawned: the ogre has 140 health.*the ogre dies$'
assert_equal "$(agro dump all --json)" ""

protoc --proto_path="$shared" --python_out=. agro.proto
assert_exit 0 /usr/bin/python3 client.py
assert_equal "$OUT" "the NPC turns on the tank (first)
the NPC turns on the healer (threat)"
cluster_stop
