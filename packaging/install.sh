#!/usr/bin/env bash
# Usage: install.sh install|uninstall PREFIX DESTDIR. Run by make, which sets BUILD, VERSION and SONAME.
# One list serves both ways, so that they cannot disagree.
set -euo pipefail
shopt -s nullglob
umask 022

action=$1
prefix=${2/#\~\//$HOME/} # not every shell expands PREFIX=~/x
prefix=${prefix%/}
[[ -z $prefix || $prefix == /* ]] || prefix=$PWD/$prefix
destdir=$3
root=$destdir$prefix

# copy MODE FOLDER FILE...
copy() {
    local mode=$1 folder=$root/$2 file
    for file in "${@:3}"; do
        if [[ $action == install ]]; then
            install -D -m "$mode" -t "$folder" "$file"
        else
            rm -f "$folder/${file##*/}"
        fi
    done
}

# link TARGET PATH
link() {
    if [[ $action == install ]]; then ln -sf "$1" "$root/$2"; else rm -f "$root/$2"; fi
}

# fill TEMPLATE PATH [ROLE]
fill() {
    local text rpath=
    rm -f "$root/$2"
    [[ $action == install ]] || return 0
    # A program linked through agro.pc must also find the library where the loader does not look.
    # shellcheck disable=SC2016
    loader_looks_there || rpath=' -Wl,-rpath,${libdir}'
    text=$(<"$1")
    text=${text//@PREFIX@/"$prefix"}
    text=${text//@ESCAPED_PREFIX@/"${prefix// /\\ }"}
    text=${text//@VERSION@/$VERSION}
    text=${text//@ROLE@/${3:-}}
    mkdir -p "$root/${2%/*}"
    printf '%s\n' "${text//@RPATH@/$rpath}" >"$root/$2"
}

loader_looks_there() {
    [[ $prefix == /usr || $prefix == /usr/local || -z $prefix ]]
}

# copy_tree FROM TO
copy_tree() {
    local file
    [[ -d $1 ]] || return 0
    while IFS= read -r file; do
        copy 644 "$(dirname "$2/$file")" "$1/$file"
    done < <(find "$1" -type f -not -path '*/__pycache__/*' -printf '%P\n')
}

copy 755 bin "$BUILD"/bin/{agro,agro-coordinator,agro-zoneworker,agro-bake}
copy 644 include client/agro.h
copy 644 lib "$BUILD/lib/libagro.a" "$BUILD/lib/libagro.so.$VERSION"
link "libagro.so.$VERSION" "lib/$SONAME"
link "$SONAME" lib/libagro.so
fill packaging/agro.pc.in lib/pkgconfig/agro.pc
fill packaging/agro.service.in lib/systemd/system/agro.service
fill packaging/agro.service.in lib/systemd/system/agro-standby.service ', second cluster'
fill packaging/agro.sysusers lib/sysusers.d/agro.conf
fill packaging/completion.bash share/bash-completion/completions/agro
copy 644 share/man/man1 "$BUILD/man/agro.1"
copy 644 share/agro proto/agro.proto
copy_tree scripts/bots share/agro/bots
copy_tree scripts/demo share/agro/demo
copy_tree scripts/starter share/agro/starter
copy_tree examples share/agro/examples
copy_tree docs share/doc/agro

if [[ $action == uninstall ]]; then
    for folder in "$root"/share/{agro,doc/agro}; do
        [[ ! -d $folder ]] || find "$folder" -type d -empty -delete
    done
fi
if [[ -z $destdir && $EUID == 0 ]] && loader_looks_there; then
    PATH=$PATH:/sbin ldconfig
fi
echo "${action^}ed agro $VERSION under ${root:-/}"
