# shellcheck shell=sh
# TAP for shell tests. Sourcing it moves into a scratch folder that is removed at exit.

# shellcheck disable=SC2034 # for the scripts that source more
tests=$(cd "$(dirname "$0")" && pwd)
build=${top_builddir:-$PWD}
scratch=$(mktemp -d) && cd "$scratch" || exit 1
trap 'cd / && rm -rf "$scratch"' EXIT
count=0 failures=0

# check NAME COMMAND...: one test line. On failure it shows the files out and err.
check() {
    name=$1 count=$((count + 1))
    shift
    if "$@"; then
        echo "ok $count - $name"
    else
        echo "not ok $count - $name"
        failures=$((failures + 1))
        sed 's/^/# /' out err
    fi
}

skip() {
    count=$((count + 1))
    echo "ok $count - $1 # SKIP $2"
}

# exits STATUS PROGRAM ARGUMENT...: runs a built program, with its output in the files out and err.
exits() {
    expected=$1 program=$build/$2
    shift 2
    "$program" "$@" >out 2>err
    test $? = "$expected"
}

finish() {
    echo "1..$count"
    test $failures = 0
}
