#!/usr/bin/env bash
# agro new, as installed: what it refuses, and every command that it suggests.
source tests/support/installed.sh
install_and_leave_checkout

echo "It writes all or nothing, and over nothing"
mkdir taken
ln -s nowhere taken/fight.agro
assert_exit 2 agro new taken
assert_contains "$ERR" "taken already has a fight.agro, so nothing was written"
assert_equal "$(ls taken)" fight.agro
touch file
assert_exit 2 agro new file
assert_contains "$ERR" "cannot use 'file' as a folder"
assert_exit 2 agro new no/such
assert_contains "$ERR" "make the one above it first"
assert_exit 2 agro new
mv "$PREFIX/share/agro/starter/spawns.csv" .
assert_exit 1 agro new broken
assert_contains "$ERR" "cannot find starter/spawns.csv"
refute test -e broken
mv spawns.csv "$PREFIX/share/agro/starter"
mkdir empty
assert_exit 0 agro new empty
assert diff -r "$CHECKOUT/scripts/starter" empty

echo "Its suggestions"
assert_exit 0 agro new "Ann's camp"
mapfile -t suggestions < <(sed -n 's/^    //p' <<<"$OUT")
said=
for line in "${suggestions[@]}"; do
    echo "$line"
    case $line in
    'cd '*) eval "$line" ;;
    'agro run '*' &')
        read -ra words <<<"${line%&}"
        cluster_start "${words[@]:2}"
        ;;
    'kill %1') cluster_stop ;;
    'agro bots '*) # it plays in real time
        assert_exit 0 bash -c "${line/--seconds 10/--seconds 1}"
        said+=$OUT
        ;;
    *)
        assert_exit 0 bash -c "$line"
        assert_equal "$ERR" ""
        said+=$OUT
        ;;
    esac
done
assert_matches "$said" 'world.ini: ok.tick.*ability=mend.*hash .*shaman 1 is fighting.*firebolt.*commands '
assert_lacks "$said" 'note  '
assert is_gone "$CLUSTER_PID"
