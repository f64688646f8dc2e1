# shellcheck shell=bash
# For the checks of the bindings: an installed agro, a folder outside the checkout, and each package installed in it.
source tests/support/installed.sh
export PYTHONDONTWRITEBYTECODE=1
unset PYTHONPATH NODE_PATH LD_LIBRARY_PATH
TESTS=$CHECKOUT/tests/bindings
install_and_leave_checkout
cp "$TESTS"/{world.ini,yard.txt,commands.txt} .

# block PAGE HEADING LANGUAGE [N]: the first or Nth code block of that kind after the heading, as installed.
block() {
    awk -v heading="$2" -v fence="\`\`\`$3" -v wanted="${4:-1}" '
        $0 == heading { below = 1 }
        $0 == "```" { inside = 0 }
        inside { print }
        below && $0 == fence { inside = ++count == wanted }' "$PREFIX/share/doc/agro/$1.md"
}

# save_wolf LANGUAGE FILE: the game loop of the integration page, and its world.
save_wolf() {
    local heading='## A game loop in 30 lines'
    block integration "$heading" ini >wolf.ini
    block integration "$heading" text >den.txt
    block integration "$heading" text 2 >shown.txt
    block integration "$heading" "$1" >"$2"
    assert test "$(wc -l <"$2")" -le 30
    assert test "$(wc -L <"$2")" -le 120
}

# check_wolf COMMAND...
check_wolf() {
    "$@" >wolf.out
    "$PYTHON" "$TESTS/judge_wolf.py" den.txt wolf.out
    assert_equal "$(grep -Fxf shown.txt wolf.out | awk '!seen[$0]++')" "$(<shown.txt)"
}

# check_keys COMMAND...: given an address and the files of its own key and the cluster's, it spawns entity 1.
check_keys() {
    agro keygen cluster.key
    agro keygen game.key
    cluster_start --workers 1 --listen 'tcp://127.0.0.1:*' --key cluster.key --allow game.key.pub
    local address
    address=$(grep -oEm1 'tcp://127.0.0.1:[0-9]+' "$CLUSTER_LOG")
    AGRO_DIR=$TMP/nowhere "$@" "$address" game.key cluster.key.pub
    assert_equal "$(agro dump all --json | jq -r .id)" 1
    cluster_stop
}

# check_commands COMMAND...: it plays commands.txt, and must see what `agro send`, `watch` and `dump` do.
check_commands() {
    local line
    cluster_start world.ini --workers 1 --stepped
    "$@" <commands.txt >played.json
    cluster_stop
    cluster_start world.ini --workers 1 --stepped
    # Some events are made only while somebody asks for them.
    background agro watch --events all --from 0 --until "$(jq -n "($(wc -l <commands.txt) - 1) / 20")" >events.txt
    local watcher=$!
    wait_until stats_show '.clients == 1'
    while read -r line; do
        run agro send --step "$line"
        assert test "$STATUS" -le 1
        agro dump all --json
        echo null
    done <commands.txt >dumps.json
    wait "$watcher"
    cluster_stop
    "$PYTHON" "$TESTS/compare.py" played.json events.txt dumps.json
}
