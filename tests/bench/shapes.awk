# Usage: awk -f shapes.awk [-v shape=NAME -v n=SIZE [-v seed=1]]
# Prints a scenario in which one loop could multiply another. What happens from 1 s on is the part to measure.
# With no shape it lists them, each with the most that ten times the size may multiply its cost by.
BEGIN {
    # In the first two the world grows, and the work does not.
    LIMITS = "calm 3 clear 3 radii 20 unseen 20 pile 20 help 20 unheard 20 pack 20 split_pack 20 pack_home 20 " \
        "haters 20 attackers 20 one_id 20 two_part_ids 20 instances 20 mixed 20"
    PLAYER = 10000000 # players' ids lie above this
    TICK = 0.05
    state = seed ? seed * 7919 : 1
    if (shape == "") list_shapes()
    else if (shape == "calm") calm()
    else if (shape == "clear") clear()
    else if (shape == "radii") radii()
    else if (shape == "unseen") unseen()
    else if (shape == "pile") pile()
    else if (shape == "help") help()
    else if (shape == "unheard") unheard()
    else if (shape == "pack") pack()
    else if (shape == "split_pack") split_pack()
    else if (shape == "pack_home") pack_home()
    else if (shape == "haters") haters()
    else if (shape == "attackers") attackers()
    else if (shape == "one_id") one_id()
    else if (shape == "two_part_ids") two_part_ids()
    else if (shape == "instances") instances()
    else if (shape == "mixed") mixed()
    else exit 2
}

function list_shapes(words, count, i) {
    count = split(LIMITS, words, " ")
    for (i = 1; i < count; i += 2) print words[i], words[i + 1]
}

# The same numbers from every awk.
function below(bound) {
    state = state * 48271 % 2147483647
    return state % int(bound)
}

function shuffle(order, count, i, pick) {
    for (i = 1; i <= count; i++) {
        pick = 1 + below(i)
        order[i] = order[pick]
        order[pick] = i
    }
}

# X and Y, each no further than `spread` from those given.
function near(x, y, spread) {
    return sprintf("%.2f %.2f", x - spread + below(200 * spread + 1) / 100, y - spread + below(200 * spread + 1) / 100)
}

# In a square world that has 400 square units for each of n.
function anywhere() {
    return near(0, 0, int(10 * sqrt(n)))
}

function set(template, settings) {
    print "set template." template, settings
}

function at(seconds, command) {
    printf "%.2f %s\n", seconds, command
}

function spawn(id, template, place) {
    at(0, "spawn " id " " template " " place)
}

# Idle hunters, near- and far-sighted, among templates that nothing uses. A traveller walks beyond the sight of all.
function calm(i) {
    set("wolf", "aggro_radius=10")
    set("tower", "aggro_radius=5000 drop_distance=5000 leash_radius=5000 forget_after=0")
    set("rat", "aggro_radius=3 help_radius=3")
    set("bat", "aggro_radius=3")
    for (i = 1; i <= n; i++) spawn(i, i % 10 ? "wolf" : "tower", anywhere())
    spawn(PLAYER, "player", "0 100000")
    for (i = 0; i < 8; i++) at(1 + i / 4, "move " PLAYER " " i " 100000")
    at(3, "end")
}

# Parties of ten enter an instance of a large world, which is cleared of players and then of all.
function clear(i, round) {
    for (i = 1; i <= n; i++) spawn(i, "npc", anywhere() " instance=" i % 2 * 1000)
    for (round = 0; round < 4; round++) {
        for (i = 1; i <= 10; i++) at(1 + 2 * round * TICK, "spawn " PLAYER + i (i % 2 ? " npc" : " player") " 0 0 instance=5")
        at(1 + 2 * round * TICK, "clear players")
        at(1 + (2 * round + 1) * TICK, "clear instance=5")
    }
}

# Radii of 3 to 5,000, for noticing and for help. Players arrive among them.
function radii(i, sizes) {
    split("3 10 40 300 5000", sizes, " ")
    for (i = 1; i <= 5; i++)
        set("r" i, "aggro_radius=" sizes[i] " help_radius=" sizes[6 - i] " forget_after=0" \
            " drop_distance=" 2 * sizes[i] " leash_radius=" 2 * sizes[i])
    for (i = 1; i <= n; i++) spawn(i, "r" 1 + i % 5, anywhere())
    for (i = 1; i <= n / 4; i++) at(1, "spawn " PLAYER + i " player " anywhere())
    at(1.2, "end")
}

# Hunters crowd among moving players whom they cannot notice: hidden, in sanctuary, on another floor, of too high a
# level, of another faction, or beyond the leash.
function unseen(i, round, options) {
    set("wolf", "aggro_radius=40 aggro_per_level=1 level=20 leash_radius=30")
    set("friend", "base=player faction=friends")
    set("foe", "aggro_radius=1 hostile_to=friends")
    split("z=0,z=0,z=35,level=90,z=0,z=0", options, ",")
    spawn(n + 1, "foe", "9000 0")
    for (i = 1; i <= n / 2; i++) {
        spawn(i, "wolf", near(0, 0, 3))
        spawn(PLAYER + i, i % 6 == 4 ? "friend" : "player", "0 500 " options[1 + i % 6])
        if (i % 6 == 0) at(0, "update " PLAYER + i " hidden=1")
        if (i % 6 == 1) at(0, "sanctuary " PLAYER + i " 60")
    }
    for (round = 0; round < 2; round++)
        for (i = 1; i <= n / 2; i++) at(1 + round, "move " PLAYER + i " " near(i % 6 == 5 ? 38 : 20, 0, 3))
    at(2, "expect 1 state=idle")
}

# Hunters notice a crowd of players, half of whom stand on one spot.
function pile(i) {
    set("wolf", "aggro_radius=10")
    for (i = 1; i <= n / 2; i++) spawn(i, "wolf", near(0, 0, 5))
    for (i = 1; i <= n / 2; i++) at(1, "spawn " PLAYER + i " player " (i % 2 ? "4 0" : near(-3, 0, 3)))
    at(1, "expect 1 state=combat")
}

# The first `count` NPCs are each hit by a player of their own.
function pull(count, i) {
    for (i = 1; i <= count; i++) spawn(PLAYER + i, "player", near(0, 0, 5))
    for (i = 1; i <= count; i++) at(1, "damage " PLAYER + i " " i " 1")
}

# Half of a camp is pulled at once, and all are within each other's help radius.
function help(i) {
    set("guard", "help_radius=30")
    for (i = 1; i <= n; i++) spawn(i, "guard", near(0, 0, 10))
    pull(n / 2)
    at(1, "expect " n " state=combat")
}

# The same, but the rest cannot answer: of another faction, on another floor, in sanctuary, or unable to walk.
function unheard(i, kind) {
    set("guard", "help_radius=30")
    set("stranger", "faction=strangers")
    set("statue", "speed=0")
    for (i = 1; i <= n; i++) {
        kind = i <= n / 2 ? 0 : 1 + i % 4
        spawn(i, kind == 1 ? "stranger" : kind == 2 ? "statue" : "guard", near(15, 0, 3) (kind == 3 ? " z=32" : ""))
        if (kind == 4) at(0, "sanctuary " i " 60")
    }
    pull(n / 2)
    at(1, "expect " n " state=idle")
}

# One hit on one member of a pack.
function pack(i) {
    for (i = 1; i <= n; i++) spawn(i, "npc", near(0, 0, 15) " pack=7")
    pull(1)
    at(1, "expect " n " state=combat")
}

# Half of a pack is pulled, and the other half is too far away to come.
function split_pack(i) {
    for (i = 1; i <= n; i++) spawn(i, "npc", near(i <= n / 2 ? 0 : 500, 0, 15) " pack=7")
    pull(n / 2)
    at(1, "expect " n " state=idle")
}

# Half of a fighting pack is ordered home.
function pack_home(i) {
    for (i = 1; i <= n; i++) spawn(i, "npc", near(0, 0, 15) " pack=7")
    spawn(PLAYER, "player", "0 0")
    at(0, "damage " PLAYER " 1 1")
    for (i = 1; i <= n / 2; i++) at(1, "evade " i)
    at(1, "expect " n " state=homing")
}

# NPCs that all hate one player die in random order, but for a tenth.
function haters(i, order) {
    set("statue", "speed=0 reach=50")
    spawn(PLAYER, "player", "0 0")
    for (i = 1; i <= n; i++) spawn(i, "statue", near(0, 0, 15))
    for (i = 1; i <= n; i++) at(0, "damage " PLAYER " " i " 1")
    shuffle(order, n)
    for (i = 1; i <= n * 0.9; i++) at(1 + int(4 * i / n) * TICK, "kill " order[i])
}

# Attackers come and go on one boss, the first half by falling id and the rest at random.
function attackers(i, order, id) {
    set("boss", "max_hp=1000000000 list_limit=16")
    spawn(1, "boss", "0 0")
    for (i = 1; i <= n; i++) spawn(PLAYER + i, "player", near(0, 0, 15))
    shuffle(order, n / 2)
    for (i = 1; i <= n; i++) {
        id = i <= n / 2 ? n + 1 - i : order[i - n / 2]
        at(1 + int(4 * i / (n + 1)) * TICK, "damage " PLAYER + id " 1 " 1 + below(100))
    }
    at(1.2, "kill 1")
}

# One id is spawned, moved and despawned again and again in one tick.
function one_id(i) {
    for (i = 1; i <= n; i++) {
        at(1, "spawn 1 npc 0 0")
        at(1, i % 2 ? "move 1 " i " 0" : "cooldown 1 " i " 5")
        if (i < n) at(1, "despawn 1")
    }
}

# Each half of an id is a small number, such as a map's and a spawn point's.
function two_part_ids(i, side) {
    side = int(sqrt(n))
    for (i = 0; i < n; i++) at(1, sprintf("spawn %.0f npc %s", (1 + int(i / side)) * 4294967296 + i % side, anywhere()))
}

# Instances of ten, most of which are cleared in one tick.
function instances(i) {
    for (i = 0; i < n; i++) spawn(1 + i, i % 5 ? "npc" : "player", near(0, 0, 15) " instance=" int(i / 10))
    for (i = 0; i < n / 10; i++)
        if (i % 16 != 15) at(1, "clear instance=" i)
}

# On a coarse grid, so that many distances are equal, and on three floors.
function mixed_place(side) {
    side = int(sqrt(n))
    return 3 * (below(side) - int(side / 2)) " " 3 * (below(side) - int(side / 2)) " z=" 6 * below(3) - 6 \
        " instance=" (below(8) ? 0 : 1 + below(n / 100))
}

function mixed_spawn(seconds, i) {
    if (i % 3) at(seconds, "spawn " i " m" below(5) " " mixed_place() " level=" 1 + below(9) " pack=" (below(2) ? 0 : 1 + below(n / 40)))
    else at(seconds, "spawn " i " player " mixed_place() " level=" 1 + below(9))
}

function mixed_command(seconds, i, pick) {
    i = 1 + below(n)
    pick = below(16)
    if (pick < 7) at(seconds, "move " i " " mixed_place())
    else if (pick == 7) at(seconds, "update " i " hidden=" below(2) " level=" 1 + below(9))
    else if (pick == 8) at(seconds, "sanctuary " i " 0." below(10))
    else if (pick == 9) at(seconds, "update " i " speed=" 7 * below(2))
    else if (pick == 10 && i % 3) at(seconds, "update " i " template=m" below(seconds < 2 ? 5 : 7))
    else if (pick == 11 && i % 3) at(seconds, "evade " i)
    else if (pick == 12) at(seconds, "vanish " i)
    else if (pick == 13) at(seconds, (below(2) ? "kill " : "revive ") i)
    else {
        at(seconds, "despawn " i)
        mixed_spawn(seconds, i)
    }
}

# All that the indexes follow, changing at random. Two templates first come into use halfway.
function mixed(i, tick) {
    set("m0", "aggro_radius=3 help_radius=8 leash_radius=12 swing_damage=30 respawn_after=0.5")
    set("m1", "aggro_radius=4 aggro_per_level=1 leash_radius=6 pack_leader=true homing_timeout=0.3")
    set("m2", "aggro_radius=7 confirm_aggro=true faction=guards")
    set("m3", "help_radius=200 homing=none drop_distance=9 faction=guards")
    set("m4", "speed=0 reach=5 aggro_radius=500 forget_after=0")
    set("m5", "aggro_radius=6 hostile_to=guards faction=rebels swing_damage=60")
    set("m6", "aggro_radius=3 hostile_to=rebels,players faction=rebels help_radius=3")
    for (i = 1; i <= n; i++) mixed_spawn(0, i)
    for (tick = 0; tick < 40; tick += 1 + tick % 7 % 4) {
        for (i = 0; i < (tick % 3 ? n / 10 : 3); i++) mixed_command(1 + tick * TICK)
        if (!below(4)) at(1 + tick * TICK, "clear instance=" 1 + below(n / 100))
    }
    at(3.5, "end")
}
