# shellcheck shell=bash
# Bash completion for tela. Commands, options and their values are read from the program's help.

# _tela_offer PREFIX COMPGEN_ARGUMENT...: adds the matches of the caller's `word`.
_tela_offer() {
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -P "$1" "${@:2}" -- "${word#"$1"}")
}

_tela_offer_paths() {
    compopt -o filenames 2>/dev/null
    _tela_offer "" "$@"
}

# _tela_offer_values VALUE_NAME DESCRIPTION, where a description such as "a (x), b or c" gives words.
_tela_offer_values() {
    local choices earlier=
    choices=$(sed -E 's/ \([^)]*\)//g; s/ or /, /g; s/[:;].*//' <<<"$2")
    [[ $1 != LIST || $word != *,* ]] || earlier=${word%,*},
    if [[ $1 == DIR ]]; then
        _tela_offer_paths -d
    elif [[ $choices =~ ^[a-z0-9]+(,+\ *[a-z0-9]+)+$ ]]; then
        _tela_offer "$earlier" -W "${choices//,/ }"
    fi
}

_tela() {
    local tela=${1/#\~/$HOME} word=$2 option=$3 command=view help
    COMPREPLY=()
    if ((COMP_CWORD == 1)) && [[ $word != -* ]]; then
        _tela_offer "" -W "$("$tela" --help | awk '/^  tela / { print $2 }')"
        return
    fi
    [[ ${COMP_WORDS[1]} == -* ]] || command=${COMP_WORDS[1]}
    help=$("$tela" "$command" --help 2>/dev/null) || return 0

    # Bash breaks --option=value into three words.
    [[ $option != = ]] || option=${COMP_WORDS[COMP_CWORD - 2]}
    local takes_value=$'\n'" +(-., )?($option|$option, --[a-z-]+) ([A-Z][^ ]*)[[:space:]]+([^"$'\n'"]*)"
    if [[ $option =~ ^-[a-z-]+$ && $help =~ $takes_value ]]; then
        _tela_offer_values "${BASH_REMATCH[3]}" "${BASH_REMATCH[4]}"
    elif [[ $word == -* ]]; then
        _tela_offer "" -W "$(sed -nE 's/^  (-., |    )(--[a-z-]+).*/\2/p' <<<"$help")"
    elif [[ $help =~ tela\ $command\ \[?(SCENE|NAME) ]]; then
        [[ ${BASH_REMATCH[1]} == NAME ]] || _tela_offer_paths -o plusdirs -f -X '!*.@(yaml|yml|json)'
        _tela_offer "" -W "$("$tela" scenes | awk '{ print $1 }')"
    fi
}

shopt -s extglob
complete -F _tela tela
