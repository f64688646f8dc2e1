#!/usr/bin/env bash
# Every subcommand has --help with an example, and the man page and the completion agree with it.
source tests/support/installed.sh
install_and_leave_checkout
# shellcheck source=packaging/completion.bash
source "$PREFIX/share/bash-completion/completions/agro"

# completions WORD...: for the last word.
completions() {
    COMP_WORDS=(agro "$@")
    COMP_CWORD=$#
    _agro agro "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo " ${COMPREPLY[*]} "
}

assert_exit 0 groff -man -Tascii -P-cbou -rLL=200n -ww "$PREFIX/share/man/man1/agro.1"
assert_equal "$ERR" ""
manual=$OUT

names=$(agro --help | grep -oP '^  \K[a-z]+')
assert_contains "$names" keygen

offered_names=$(completions "")
for name in $names; do
    assert_contains "$offered_names" " $name "
    assert_exit 0 agro "$name" --help
    assert_matches "$OUT" "^Usage: agro $name.*Examples?:.*agro $name"
    section=$(sed -n "/^   $name\$/,/^ \{0,3\}[A-Za-z]/p" <<<"$manual")
    assert_contains "$section" "${OUT##*$'\n'  }"
    offered=$(completions "$name" --)
    while read -r option _; do
        assert_contains "$offered" " $option "
        [[ $option == --help ]] || assert_matches "$section" $'\n'" +${option}[[:space:]]"
    done < <(grep '^  --' <<<"$OUT")
done

assert_equal "$(completions run --work)" " --workers "
assert_equal "$(completions run --sync a)" " always "
assert_equal "$(completions run --data "")" "  "
