#!/usr/bin/env bash
# Usage: install-packages.sh GROUP...
# Installs the Debian packages of each group that are missing, and says so. Without apt it lists them and carries on.
set -euo pipefail

packages_of() {
    case $1 in
    build)
        echo gcc libc6-dev binutils make pkg-config protobuf-c-compiler libprotobuf-c-dev libzmq3-dev libinih-dev \
            libcsv-dev libjansson-dev libxxhash-dev libutf8proc-dev liblua5.4-dev libmicrohttpd-dev libnats-dev \
            g++ libassimp-dev librecast-dev libxml2-dev zlib1g-dev libzstd-dev libsodium-dev
        ;;
    test)
        echo libcmocka-dev jq socat procps iproute2 curl protobuf-compiler python3-zmq python3-protobuf groff-base dpkg-dev \
            chromium
        ;;
    lint) echo clang-format clang-tidy shellcheck lua-check flake8 mypy eslint node-typescript ;;
    python) echo gcc libc6-dev python3 python3-build python3-setuptools python3-wheel python3-venv ;;
    # Node.js from elsewhere brings its own npm, and conflicts with Debian's.
    node) echo gcc libc6-dev python3 node-typescript "$(command -v npm >/dev/null || echo npm)" ;;
    csharp) echo gcc libc6-dev python3 mono-mcs mono-runtime ;;
    bindings-test) echo jq procps clang-format flake8 mypy eslint ;;
    # Not nats-server, which installing would start on every address: unpack-nats-server.sh fetches that.
    failover) echo python3 openssl util-linux ;;
    fuzz) echo clang libclang-rt-dev ;;
    compat) echo git ;;
    deb) echo dpkg-dev ;;
    deb-check) echo lintian systemd ;;
    *)
        echo "install-packages.sh: no group '$1'; the groups are build, test, lint, python, node, csharp," \
            "bindings-test, failover, fuzz, compat, deb and deb-check" >&2
        return 2
        ;;
    esac
}

is_installed() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) =~ (^|$'\n')installed ]]
}

wanted=()
for group in "$@"; do
    names=$(packages_of "$group")
    read -ra group_packages <<<"$names"
    wanted+=("${group_packages[@]}")
done

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "This system has no apt, so nothing is installed for you. You need its equivalents of these Debian packages:"
    echo "  ${wanted[*]}"
    exit 0
fi

missing=()
for package in "${wanted[@]}"; do
    is_installed "$package" || missing+=("$package")
done
((${#missing[@]})) || exit 0

as_root=()
if [[ $(id -u) != 0 ]]; then
    if ! command -v sudo >/dev/null; then
        echo "Packages are missing, and there is no sudo to install them with. As root, run:" >&2
        echo "  apt-get update && apt-get install --no-install-recommends ${missing[*]}" >&2
        exit 1
    fi
    as_root=(sudo)
fi

echo "Installing missing Debian packages${as_root[*]:+ with sudo}: ${missing[*]}"
# One broken source fails the update, yet the others may hold all that is needed.
"${as_root[@]}" apt-get update -qq || echo "apt-get update failed; trying the package lists that are here" >&2
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=120 "${missing[@]}"
