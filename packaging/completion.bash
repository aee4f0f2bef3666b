# shellcheck shell=bash
# Completion for reduce-bench. Commands, options, backends and strategies come from the program.

_reduce_bench_words() {
    local program=$1 current=$2 previous=$3 command=()
    [[ ! ${COMP_WORDS[1]} =~ ^[a-z]+$ || $COMP_CWORD == 1 ]] || command=("${COMP_WORDS[1]}")
    case $previous,$current in
    --backend,*) "$program" list | sed -n 's/^backends */auto /p' ;;
    --strategy,*) "$program" list | sed -n '/^strategy /,/^$/ { /^strategy /d; s/ .*//p }' ;;
    *,-*) "$program" "${command[@]}" --help | grep -E '^  (-|reduce-bench -)' | grep -oE -- '--[a-z-]+' ;;
    *) ((COMP_CWORD > 1)) || "$program" --help | sed -n 's/^  reduce-bench \([a-z][a-z-]*\) .*/\1/p' ;;
    esac
}

_reduce_bench() {
    mapfile -t COMPREPLY < <(compgen -W "$(_reduce_bench_words "$@" 2>/dev/null)" -- "$2")
    if ((COMP_CWORD == 1)); then # a command, or a config
        compopt -o filenames 2>/dev/null
        mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$2")
    fi
}

complete -o default -F _reduce_bench reduce-bench
