#!/usr/bin/env bash
# make install and make uninstall, and the Debian package.
source tests/support/installed.sh

stage="$TMP/a stage"
root=$stage/opt/agro
mkdir -p "$root/bin"
touch "$root/bin/not-ours"
(umask 077 && project_make install PREFIX=/opt/agro DESTDIR="$stage")

for file in bin/agro{,-coordinator,-zoneworker,-bake} include/agro.h lib/libagro.{a,so,so.1} lib/pkgconfig/agro.pc \
    lib/systemd/system/agro.service share/agro/agro.proto share/agro/examples/game.c share/man/man1/agro.1 \
    share/bash-completion/completions/agro share/doc/agro/integration.md; do
    assert test -s "$root/$file"
done
assert diff -r scripts/bots "$root/share/agro/bots"
assert diff -r scripts/demo "$root/share/agro/demo"
assert_equal "$(find "$root" ! -perm -o+r)" ""

# Installed files name the prefix, and never the staging folder.
refute grep -rIlE "$stage|@[A-Z_]+@" "$root"
export PKG_CONFIG_PATH=$root/lib/pkgconfig
assert_equal "$(pkg-config --variable=libdir agro)" /opt/agro/lib
version=$(pkg-config --modversion agro)
assert_equal "$("$root/bin/agro" --version)" "agro $version"
assert grep -qx Type=notify "$root/lib/systemd/system/agro.service"
# The unit never gives up on an address that is late, and never retries a bad option or file.
for line in After=network-online.target StartLimitIntervalSec=0 Restart=always RestartPreventExitStatus=2 \
    RuntimeDirectoryPreserve=yes; do
    assert grep -qx "$line" "$root/lib/systemd/system/agro.service"
    assert grep -qx "$line" "$root/lib/systemd/system/agro-standby.service"
done
assert grep -q '^ExecStart="/opt/agro/bin/agro" run .* --standby' "$root/lib/systemd/system/agro-standby.service"
assert grep -q '^ExecStart="/opt/agro/bin/agro" run .* --standby' "$root/lib/systemd/system/agro.service"

project_make uninstall PREFIX=/opt/agro DESTDIR="$stage"
assert_equal "$(find "$stage" ! -type d)" "$root/bin/not-ours"
refute test -e "$root/share/agro"

# Only a system that dpkg manages can say which package holds a library.
dpkg-query --show libzmq5 >/dev/null 2>&1 || exit 0
project_make debian-package DEB_DIR="$TMP"
package=$(echo "$TMP/agro_${version}_"*.deb)
depends=$(dpkg-deb --field "$package" Depends)
for library in libc6 libzmq5 libprotobuf-c1 libinih1 libcsv3 libjansson4 libutf8proc liblua5.4; do
    assert_contains "$depends" "$library"
done
assert_lacks "$depends" -dev
assert_lacks "$depends" agro
dpkg-deb --extract "$package" "$TMP/unpacked"
assert_equal "$("$TMP/unpacked/usr/bin/agro" --version)" "agro $version"
