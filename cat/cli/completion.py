"""cat completion"""

from cat.cli.main import command
from cat.cli.terminal import say
from cat.commands import COMMANDS

# Leaving COMPREPLY empty makes bash complete file names, exactly as it did before.
_SCRIPT = """\
_cat_ingest() {
    local words word options
    COMPREPLY=()
    read -ra words <<< "${COMP_LINE:0:COMP_POINT}"
    [[ ${COMP_LINE:COMP_POINT-1:1} == " " ]] && words+=("")
    word=${words[${#words[@]}-1]}
    if ((${#words[@]} == 2)); then
        [[ ${words[0]} != *cat-ingest ]] && { [[ -z $word ]] || compgen -f -- "$word" >/dev/null; } && return
        COMPREPLY=($(compgen -W "%(commands)s" -- "$word"))
        # To bash a colon ends a word, so it replaces only what follows the last one.
        [[ $word == *:* && $COMP_WORDBREAKS == *:* ]] && COMPREPLY=("${COMPREPLY[@]#"${word%%:*}:"}")
    elif [[ $word == -* ]]; then
        case ${words[1]} in
%(cases)s
        esac
        COMPREPLY=($(compgen -W "$options" -- "$word"))
    fi
    return 0
}
complete -o bashdefault -o default -F _cat_ingest cat cat-ingest"""


def completion() -> None:
    """For bash: put `source <(cat-ingest completion)` in ~/.bashrc.

    After `cat`, a command is offered only where no file's name fits, so file names complete as before.
    """
    cases = "\n".join(f'        {name}) options="{" ".join(_options(name))}" ;;' for name in COMMANDS)
    say(_SCRIPT % {"commands": " ".join(COMMANDS), "cases": cases})


def _options(name: str) -> list[str]:
    return [flag for parameter in command(name).params for flag in parameter.opts if flag.startswith("--")]
