# shellcheck shell=bash
# For checks of today's build against a release, on top of web.sh. A plain `agro` or `cluster_start` is today's.
source tests/support/web.sh

: "${RELEASE:?must be the built tree of a release; make compat sets it}" "${FIRST_SEED:?}" "${SEEDS:?}"
export TODAY_LIB=${AGRO_BIN%/bin}/lib
export RELEASE_LIB=$RELEASE/build/lib
# A sanitized libagro loads only into a sanitized program.
SANITIZERS=()
[[ $(readelf --dynamic "$AGRO_BIN/agro") != *libasan* ]] || SANITIZERS=("-fsanitize=address,undefined")

# A world file under which today's build plays as a release did, wrong results included.
UNCORRECTED=$TMP/uncorrected.ini
printf '%s\n' '[world]' 'corrections = false' >"$UNCORRECTED"

# released COMMAND...: with the release's programs in place of today's.
released() {
    PATH=$RELEASE/build/bin:$PATH "$@"
}

# today COMMAND...: the counterpart, for loops over both.
today() {
    "$@"
}

# assert_same WHAT RELEASED_FILE TODAYS_FILE
assert_same() {
    assert test -s "$2"
    cmp -s "$2" "$3" || fail "$1 differs (< released, > today):"$'\n'"$(diff "$2" "$3" | head -n 20 || true)"
}

# assert_kept WHAT RELEASED_LINES TODAYS_LINES: today may have more.
assert_kept() {
    local lost
    [[ -n $2 ]] || fail "found no $1 in the release"
    lost=$(comm -23 <(sort -u <<<"$2") <(sort -u <<<"$3"))
    [[ -z $lost ]] || fail "$1 of the release are gone or changed:"$'\n'"$lost"
}

# build_released_client SOURCE PROGRAM: as a user of the release did. LD_LIBRARY_PATH then chooses its libagro.
build_released_client() {
    cc -std=c11 "${SANITIZERS[@]}" -I"$RELEASE/client" "$1" -L"$RELEASE_LIB" -lagro -o "$2"
}

# The enumerators of the release's agro.h.
released_constants() {
    cc -E -P "$RELEASE/client/agro.h" | grep -oE '\bAGRO_[A-Z0-9_]+' | sort -u
}

# For --events, where `all` would take in the kinds that came later.
released_event_kinds() {
    released_constants | sed -n '/^AGRO_EVENT_NONE$/d; s/^AGRO_EVENT_//p' | tr '[:upper:]' '[:lower:]' | paste -sd,
}

# invent_play SEED core|every: writes $TMP/play.agro and $TMP/play.ini with the release's own generator.
invent_play() {
    [[ -x $TMP/save-play ]] ||
        cc -std=c11 -D_GNU_SOURCE -I"$RELEASE" -I"$RELEASE/build/gen" tests/compat/released/save_play.c \
            "$RELEASE"/tests/play/{invent,script}.c "$RELEASE/build/obj/common.a" -lm -o "$TMP/save-play"
    "$TMP/save-play" "$1" "$2" "$TMP/play.agro" "$TMP/play.ini"
}

# play_ticks FIRST END: a play has ten ticks a second, so a line's time without its point is its tick.
play_ticks() {
    local tick
    for ((tick = $1; tick < $2; tick++)); do
        sed -n "s/^$((tick / 10))\.$((tick % 10)) //p" "$TMP/play.agro" >"$TMP/batch"
        if [[ -s $TMP/batch ]]; then
            released run agro send --step <"$TMP/batch"
            ((STATUS <= 1)) || fail "cannot send tick $tick: $ERR" # 1 is for a refused command
        else
            released agro step >/dev/null
        fi
    done
}

# staging NUMBER: sets STAGING to flags for 1 to 4 workers, whose zones are shuffled for two numbers in three.
staging() {
    STAGING=(--workers $((1 + $1 % 4)))
    (($1 % 3 == 0)) || STAGING+=(--shuffle-zones "$1")
}
