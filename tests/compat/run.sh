#!/usr/bin/env bash
# Usage: run.sh BUILD_DIR RELEASES_DIR. Runs each *_check.sh here against each release of releases.txt.
# A release is built once, in RELEASES_DIR, unless RELEASE_TREE is a built tree of it, which is then only read.
set -euo pipefail

build=$(realpath "$1")
releases=$(realpath -m "$2")
: "${FIRST_SEED:?}" "${SEEDS:?}"

die() {
    echo "compat: $*" >&2
    exit 1
}

# build_release VERSION COMMIT TREE
build_release() {
    if [[ ! -d $3 ]]; then
        git cat-file -e "$2^{commit}" 2>/dev/null ||
            die "release $1 is commit $2, which is not here. Use a git clone with its history" \
                "('git fetch --unshallow' completes a shallow one), or set RELEASE_TREE to a built tree of that release."
        rm -rf "$3.new"
        mkdir -p "$3.new"
        git archive "$2" | tar -x -C "$3.new"
        mv "$3.new" "$3"
    fi
    echo "Building release $1 in $3"
    env -u MAKEFLAGS -u MAKELEVEL -u MFLAGS -u MODE -u BUILD make -C "$3" all >"$3.log" 2>&1 ||
        die "release $1 does not build; its log, $3.log, ends:"$'\n'"$(tail -n 20 "$3.log")"
}

given=
if [[ -n ${RELEASE_TREE:-} ]]; then
    given=$("$RELEASE_TREE/build/bin/agro" --version) || die "RELEASE_TREE is not a tree in which 'make' has run"
    given=${given#agro }
    grep -q "^$given " tests/compat/releases.txt || die "RELEASE_TREE holds $given, which tests/compat/releases.txt lacks"
fi

checks=()
for check in tests/compat/*_check.sh; do
    for word in ${ONLY:-check}; do
        [[ ${check##*/} != *"$word"* ]] || { checks+=("$check") && break; }
    done
done

status=0
while read -r -u 3 version commit; do
    tree=$releases/$commit
    if [[ $version == "$given" ]]; then
        tree=$(realpath "$RELEASE_TREE")
    else
        build_release "$version" "$commit" "$tree"
    fi
    echo "Against release $version:"
    RELEASE=$tree AGRO_BIN=$build/bin TEST_SECONDS=$((300 + 30 * SEEDS)) \
        tests/run.sh "$build/compat-logs/$version" "${checks[@]}" || status=1
done 3< <(grep '^[^#]' tests/compat/releases.txt)
exit $status
