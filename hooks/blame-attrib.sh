# What the three hooks of blame-attrib share. `blame-attrib hook install` sets the interpreter.
python=python3

# Runs the hook that was here before, under its own name.
earlier_hook() {
    earlier="$(CDPATH='' cd -P -- "$(dirname "$0")" && pwd).before-guard/$1"
    shift
    [ -x "$earlier" ] || return 0
    # The pre-commit framework, installed again, calls this hook and must not be called back.
    if [ -n "$PRE_COMMIT_RUNNING_LEGACY" ] && grep -q 'pre-commit\.com' "$earlier"; then
        return 0
    fi
    "$earlier" "$@"
}

# A folder of hooks may serve many repositories, and only those that asked are guarded.
guard() {
    git config --local blame-attrib.guard >/dev/null || [ $? != 1 ] || return 0
    if ! command -v "$python" >/dev/null; then
        echo "blame-attrib: nothing was checked, as $python is gone;" \
            "run \`blame-attrib hook install\` again." >&2
        return 2
    fi
    "$python" -P -m gitblame_attrib hook run "$@"
}
