# shellcheck shell=bash
# For tests of what `make install` leaves: cluster.sh, and ways to install and use the build under test.
source tests/support/cluster.sh

CHECKOUT=$PWD
PREFIX=$TMP/prefix
SANITIZERS=()
TESTED_MODE=debug
if [[ $(readelf --dynamic "$AGRO_BIN/agro") == *libasan* ]]; then
    SANITIZERS=("-fsanitize=address,undefined")
    TESTED_MODE=sanitize
fi

# project_make ARGUMENT...: never rebuilds, since other tests are running those files.
project_make() {
    make -s -C "$CHECKOUT" MODE=$TESTED_MODE BUILD="${AGRO_BIN%/bin}" --assume-old=installable "$@"
}

# Leaves the test in an empty folder, with only the installed files to go by.
install_and_leave_checkout() {
    project_make install PREFIX="$PREFIX"
    export PATH=$PREFIX/bin:$PATH PKG_CONFIG_PATH=$PREFIX/lib/pkgconfig
    mkdir "$TMP/work"
    cd "$TMP/work" || exit
}

# build_client COMPILER ARGUMENT...
build_client() {
    local flags
    read -ra flags <<<"$(pkg-config --cflags --libs agro)"
    "$@" -Wall -Wextra -Wpedantic -Werror "${SANITIZERS[@]}" "${flags[@]}"
}
