#!/usr/bin/env bash
# Usage: manual.sh AGRO VERSION <agro.1.in >agro.1
# Fills the man page with each subcommand's --help, so that options are described in one place.
set -euo pipefail

agro=$1

help_as_roff() {
    sed -e 's/\\/\\e/g; s/-/\\-/g; s/`/\\(ga/g' -e "s/'/\\\\(aq/g" | awk '
        function text(line) { print "\\&" line }
        function close_block() { if (in_block) print ".EE\n.RE"; in_block = 0 }
        /^ +\\-\\-/ {
            close_block()
            sub(/^ +/, "")
            gap = match($0, /  +/) ? RSTART : index($0, " ")
            print ".TP\n\\fB" substr($0, 1, gap - 1) "\\fR"
            $0 = substr($0, gap)
            sub(/^ +/, "")
            text($0)
            in_option = 1
            next
        }
        /^ +/ && in_option { sub(/^ +/, ""); text($0); next }
        /^ +/ { if (!in_block) print ".RS\n.EX"; in_block = 1; text(substr($0, 3)); next }
        { close_block(); in_option = 0 }
        /^Usage: / { print "\\fB" substr($0, 8) "\\fR"; next }
        /^$/ { new_paragraph = 1; next }
        /^Options:$/ { next }
        { if (new_paragraph) print ".PP"; new_paragraph = 0; text($0) }
        END { close_block() }'
}

while IFS= read -r line; do
    if [[ $line != @SUBCOMMANDS@ ]]; then
        printf '%s\n' "${line//@VERSION@/$2}"
        continue
    fi
    names=$("$agro" --help | awk '/^  [a-z]/ { print $1 }')
    for name in $names; do
        echo ".SS $name"
        "$agro" "$name" --help | grep -v '^  --help ' | help_as_roff
    done
done
