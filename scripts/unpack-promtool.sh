#!/usr/bin/env bash
# Puts promtool, which checks the metrics in tests, in build/tools unless the system has it.
# Debian 12 ships it only with the Prometheus server, which installing would start, so the package is just unpacked.
set -euo pipefail

tools=$PWD/build/tools
if [[ -x $tools/promtool ]] || command -v promtool >/dev/null; then
    exit 0
elif ! command -v apt-get >/dev/null; then
    echo "  and promtool, from Prometheus"
    exit 0
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Private package lists need no root, and do not depend on when the system's were last updated.
mkdir -p lists/partial
options=(-qq -o "Dir::State::lists=$work/lists" -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache=)
echo "Unpacking promtool from Debian's package into build/tools"
apt-get "${options[@]}" update 2>update.log || cat update.log >&2
package=prometheus
[[ -z $(apt-cache "${options[@]}" search --names-only '^promtool$') ]] || package=promtool
apt-get "${options[@]}" download "$package"
dpkg-deb --fsys-tarfile "$package"_*.deb | tar -x ./usr/bin/promtool
install -D -t "$tools" usr/bin/promtool
