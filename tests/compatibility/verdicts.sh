# shellcheck shell=sh disable=SC2034 # the scripts that read this use its variables
# TAP lines for a script of this folder, which then works in an empty folder of its own.
set -u
export LC_ALL=C

here=$(cd -- "$(dirname -- "$0")" && pwd)
top=${here%/*/*}
work=$(mktemp -d) || exit
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
count=0
failures=0

# check CLAIM COMMAND...: shows the command's output only if it fails.
check() {
    count=$((count + 1))
    claim=$1
    shift
    if ("$@") >"$work/output" 2>&1 </dev/null; then
        echo "ok $count - $claim"
    else
        echo "not ok $count - $claim"
        sed 's/^/# /' "$work/output"
        failures=$((failures + 1))
    fi
}

# fails_with WORDS COMMAND...
fails_with() {
    words=$1
    shift
    said=$("$@" 2>&1) && echo "$said" && echo "It did not fail." && return 1
    echo "$said"
    echo "$said" | grep -qF -e "$words"
}

# skip CLAIM REASON
skip() {
    count=$((count + 1))
    echo "ok $count - $1 # SKIP $2"
}

# Its status is that of the script.
finish() {
    echo "1..$count"
    [ "$failures" -eq 0 ]
}
