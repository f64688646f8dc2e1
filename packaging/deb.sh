#!/usr/bin/env bash
# Usage: deb.sh FOLDER. Builds the Debian package there. Run by make, which sets BUILD, VERSION and SONAME.
set -euo pipefail
umask 022

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/debian/agro

packaging/install.sh install /usr "$root" >/dev/null
binaries=("$root"/usr/bin/* "$root/usr/lib/libagro.so.$VERSION")
strip --strip-unneeded "${binaries[@]}"
strip --strip-debug "$root/usr/lib/libagro.a"
gzip -9n "$root/usr/share/man/man1/agro.1"

# No address under .invalid exists. Whoever hands the package on sets these two variables.
maintainer="${DEBFULLNAME:-Local build} <${DEBEMAIL:-nobody@agro.invalid}>"
changelog=$(<packaging/debian/changelog.in)
changelog=${changelog//@VERSION@/$VERSION}
changelog=${changelog/@MAINTAINER@/"$maintainer"}
changelog=${changelog/@DATE@/$(date -R -d "@${SOURCE_DATE_EPOCH:-$EPOCHSECONDS}")}
gzip -9n <<<"$changelog" >"$root/usr/share/doc/agro/changelog.gz"
install -m 644 -t "$root/usr/share/doc/agro" packaging/debian/copyright

install -D -m 755 -t "$root/DEBIAN" packaging/debian/{postinst,prerm}
echo "activate-noawait ldconfig" >"$root/DEBIAN/triggers"
echo "libagro ${SONAME##*.} agro (>= $VERSION)" >"$root/DEBIAN/shlibs"
(cd "$root" && find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)

# The dependencies come from what the binaries link. dpkg-shlibdeps insists on a source package around them.
printf 'Source: agro\n\nPackage: agro\nArchitecture: any\n' >"$work/debian/control"
depends=$(cd "$work" && dpkg-shlibdeps -O "${binaries[@]}")
architecture=$(dpkg --print-architecture)

control=$(<packaging/debian/control.in)
control=${control/@VERSION@/$VERSION}
control=${control/@ARCHITECTURE@/$architecture}
control=${control/@MAINTAINER@/"$maintainer"}
control=${control/@KIB@/$(du -sk "$root/usr" | cut -f1)}
echo "${control/@DEPENDS@/${depends#shlibs:Depends=}}" >"$root/DEBIAN/control"

package=$1/agro_${VERSION}_$architecture.deb
dpkg-deb --root-owner-group -Zgzip --build "$root" "$package" >/dev/null
echo "Built $package; install it with: sudo apt install $(realpath "$package")"
