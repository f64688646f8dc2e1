#!/usr/bin/env bash
# Usage: unpack-tool.sh PATH_IN_PACKAGE PACKAGE...
# Puts a program that tests need in build/tools unless the system has it, from the first of those packages that Debian
# has. Installing the package would start a server on every address, so it is just unpacked.
set -euo pipefail

path=$1
name=${path##*/}
tools=$PWD/build/tools
if [[ -x $tools/$name || -x $path ]] || command -v "$name" >/dev/null; then
    exit 0
elif ! command -v apt-get >/dev/null; then
    echo "  and $name, from the package ${*: -1}"
    exit 0
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Private package lists need no root, and do not depend on when the system's were last updated.
mkdir -p lists/partial
options=(-qq -o "Dir::State::lists=$work/lists" -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache=)
echo "Unpacking $name from Debian's package into build/tools"
apt-get "${options[@]}" update 2>update.log || cat update.log >&2
for package in "${@:2}"; do
    [[ -z $(apt-cache "${options[@]}" search --names-only "^$package\$") ]] || break
done
apt-get "${options[@]}" download "$package"
dpkg-deb --fsys-tarfile "$package"_*.deb | tar -x ".$path"
install -D -t "$tools" ".$path"
