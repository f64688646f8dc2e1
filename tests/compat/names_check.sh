#!/usr/bin/env bash
# Every subcommand, flag, command, option of a command, stats field and metric of the release is still there.
source tests/compat/release.sh

flags() {
    local name
    for name in $(agro --help | grep -oP '^  \K[a-z]+'); do
        agro "$name" --help | grep -oP '^  \K--[a-z-]+' | sed "s/^/$name /"
    done
}

commands() {
    agro send --list | awk '/^[a-z]/ { print $1; for (i = 2; i <= NF; i++) if (match($i, /[a-z_]+=/))
        print $1, substr($i, RSTART, RLENGTH) }'
}

# With its type, and [] for any index.
stats_fields() {
    # shellcheck disable=SC2016
    stats 'paths as $path | [$path[] | strings // "[]"] + [getpath($path) | type] | join(" ")'
}

# With its type, and each of its labels.
metrics() {
    curl -fsS --noproxy '*' "${URL%/}/metrics" | awk -F '[{,} ]' '/^# TYPE/ { print } /^[a-z]/ { print $1
        for (i = 2; i <= NF; i++) if (match($i, /^[a-z_]+=/)) print $1, substr($i, 1, RLENGTH) }'
}

# Some fields show only with a data folder, or a client.
for side in released today; do
    $side cluster_start --stepped --workers 2 --data "$TMP/$side-data"
    $side background agro watch >/dev/null
    watcher=$!
    $side agro send --step 'spawn 1 npc 0 0' 'spawn 101 player 1 0' 'damage 101 1 5'
    $side wait_until stats_show '.clients == 1'
    $side web_start
    for list in flags commands stats_fields metrics; do
        $side $list >"$TMP/$side.$list"
    done
    web_stop
    rm "$TMP/web.out"
    stop $watcher
    cluster_stop
done

for list in flags commands stats_fields metrics; do
    assert_kept "${list/_/ }" "$(<"$TMP/released.$list")" "$(<"$TMP/today.$list")"
done
