# shellcheck shell=bash
# Completion for agro. It reads the command's own --help, and leaves file names to the shell.

_agro() {
    local agro=${1/#\~\//$HOME/} word=$2 previous=$3 help value choices=
    if ((COMP_CWORD == 1)); then
        choices="$("$agro" --help 2>/dev/null | awk '/^  [a-z]/ { print $1 }') --help --version"
    else
        help=$("$agro" "${COMP_WORDS[1]}" --help 2>/dev/null)
        value=$(awk -v option="$previous" '/^  --[a-z-]+ [^ ]/ && $1 == option { print $2 }' <<<"$help")
        if [[ $value =~ ^[a-z]+(\|[a-z]+)+$ ]]; then
            choices=${value//|/ }
        elif [[ -z $value && $word == -* ]]; then
            choices=$(awk '/^  --/ { print $1 }' <<<"$help")
            [[ $choices == *--help* ]] || choices+=" --help"
        fi
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _agro agro
