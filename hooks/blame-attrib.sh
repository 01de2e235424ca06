# What the hooks of blame-attrib share. `blame-attrib hook install` writes this file.

# The interpreter's path may name its user, so it is kept outside the clone, in this file.
interpreter="${XDG_DATA_HOME:-$HOME/.local/share}/blame-attrib/interpreter-@ID@"
# This file has the id of the last git process whose further ref updates need nothing from us.
fetching=${interpreter%/*}/fetching
case $0 in */*) here=${0%/*} ;; *) here=. ;; esac
newline='
'

is_ours() {
    [ -x "$1" ] && { read -r line && read -r line; } <"$1" &&
        case $line in "# The guard of blame-attrib."*) ;; *) false ;; esac
}

read_input() {
    input=
    while IFS= read -r line; do input=$input$line$newline; done
}

with_input() {
    if [ -n "${input+set}" ]; then
        printf %s "$input" | "$@"
    else
        "$@"
    fi
}

run_script() {
    [ -x "$1" ] || return 0
    ran_earlier=yes
    # The pre-commit framework, installed again, calls this hook and must not be called back.
    if [ -n "$PRE_COMMIT_RUNNING_LEGACY" ] && grep -q 'pre-commit\.com' "$1"; then
        return 0
    fi
    grep -qs '^ *git[ -]lfs ' "$1" && ran_lfs=yes
    with_input env "BLAME_ATTRIB_GUARDED=$name $(pwd -P)" "$@"
}

# Runs what git would run without the guard, under its own name.
earlier_hook() {
    name=$1 ran_lfs= ran_earlier=
    shift
    unset input
    case $name in pre-push | post-rewrite | reference-transaction) read_input ;; esac
    run_script "$here.before-guard/$name" "$@" || return
    case $here in */blame-attrib/hooks)
        # We have set core.hooksPath to our own folder. Find the one that it would name.
        folder=$here/../../hooks
        while IFS= read -r line; do
            case $line in "" | *blame-attrib/hooks) ;; *) folder=$line ;; esac
        done <<END
$(git config --type=path --get-all core.hooksPath)
END
        is_ours "$folder/$name" && folder=$folder.before-guard
        run_script "$folder/$name" "$@" || return
        ;;
    esac
    # Git LFS can't install a hook where ours is, and without it would upload no content.
    case $name in pre-push | post-checkout | post-commit | post-merge)
        if [ -z "$ran_lfs" ] && uses_lfs; then with_input git lfs "$name" "$@"; fi
        ;;
    esac
}

uses_lfs() {
    [ -d "$(git rev-parse --git-common-dir)/lfs/objects" ] || git config lfs.storage >/dev/null
}

guard() {
    python=
    [ -r "$interpreter" ] && IFS= read -r python <"$interpreter"
    if [ ! -x "$python" ]; then
        echo "blame-attrib: nothing was checked, as ${python:-$interpreter} is gone;" \
            "run \`blame-attrib hook install\` again." >&2
        return 2
    fi
    BLAME_ATTRIB_GUARDED=self "$python" -P -m gitblame_attrib hook run "$@"
}

# Python is started only where a new commit may have a date to change, and after a merge, which
# may have brought a project's own hooks.
redate_head() {
    [ "$1" = post-merge ] || git config blame-attrib.time >/dev/null ||
        git cat-file commit HEAD | sed '/^$/q' | grep -E '^(author|committer) ' |
        grep -qv ' +0000$' || return 0
    guard "$1"
}

# Hook managers overwrite hooks. Few take reference-transaction, so that one notices.
is_displaced() {
    for hook in pre-commit commit-msg pre-push post-commit post-merge post-applypatch; do
        is_ours "$here/$hook" && continue
        is_ours "$here/$hook.legacy" && grep -qs 'pre-commit\.com' "$here/$hook" && continue
        return 0
    done
    return 1
}

# A pull may bring a project's own hooks, whose setup will soon set core.hooksPath.
is_exposed() {
    [ ! -d "$here/../blame-attrib/hooks" ] && [ "$here" = "${here%/blame-attrib/hooks}" ] &&
        [ ! -e .pre-commit-config.yaml ] && { [ -d .husky ] || [ -d .githooks ]; }
}

# A fetch runs reference-transaction twice for each ref. Only its first ref is looked at.
is_known_fetch() {
    [ -r "$fetching" ] && read -r line <"$fetching" && [ "$line" = "$PPID" ]
}

# On Windows every hook has the parent 1.
note_fetch() {
    [ -n "$ran_earlier" ] || [ "$PPID" = 1 ] || { echo "$PPID" >"$fetching"; } 2>/dev/null || :
}

# A tag that was just made is a loose object. A fetch of many leaves them in a pack.
is_new_tag() {
    id=${1#* } && id=${id%% *} && rest=${id#??}
    objects=${here%/blame-attrib/hooks}
    [ "$objects" != "$here" ] || objects=$here/..
    [ -f "$objects/objects/${id%"$rest"}/$rest" ] || return
    case $(ps -o args= -p "$PPID" 2>/dev/null) in
    git\ fetch* | */git\ fetch* | *git*\ pack-refs*) false ;;
    esac
}

# Git has no hook for a new tag but this one, which a fetch runs too.
after_ref_update() {
    case ${1#* } in
    0000000000*) ;; # a deletion, of which `git gc` makes one for each ref that it packs
    *)
        case $1 in *" refs/tags/"*)
            if is_new_tag "$1"; then
                printf %s "$1" | guard reference-transaction
                return
            fi
            ;;
        esac
        if is_displaced || is_exposed; then guard reference-transaction </dev/null; fi
        ;;
    esac
    case $1 in *" refs/tags/"* | *" refs/remotes/"*) note_fetch ;; esac
}
