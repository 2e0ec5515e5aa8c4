# bash completion for msgcon, which supplies the candidates and asks the live game for its own.

_msgcon() {
    local -r line=${COMP_LINE:0:COMP_POINT}
    local -a words lines
    local word tail

    # COMP_WORDS is also split at = and :, which addresses, fields and filters hold.
    # shellcheck disable=SC2162
    read -a words <<<"$line"
    [[ $line == *[^\\][[:blank:]] ]] && words+=("")
    words=("${words[@]//[\'\"]/}")
    mapfile -t lines < <("${words[0]/#\~/$HOME}" _complete -- "${words[@]:1}" 2>/dev/null)

    COMPREPLY=()
    case ${lines[0]-} in
    files) compopt -o default ;;
    programs)
        compopt -o filenames
        mapfile -t COMPREPLY < <(compgen -c -- "$2")
        ;;
    words)
        # The shell replaces only what follows the last = or :.
        local -r typed=${words[-1]}
        local -r kept=$((${#typed} > ${#2} ? ${#typed} - ${#2} : 0))
        for word in "${lines[@]:1}"; do
            word=${word%%$'\t'*}
            [[ $word == *= ]] && compopt -o nospace
            tail=
            [[ -n ${word:kept} ]] && printf -v tail %q "${word:kept}"
            COMPREPLY+=("$tail")
        done
        ;;
    esac
}

complete -F _msgcon msgcon
