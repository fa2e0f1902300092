#!/bin/sh
# What a Fortran program writes, krill-solve solves under the same options.
build=$(cd "${top_builddir:-.}" && pwd)
scratch=$(mktemp -d) && cd "$scratch" || exit 1
trap 'rm -rf "$scratch"' EXIT

# replays_as STATUS ITERATIONS OPTIONS
replays_as() {
    rm -f ./*
    "$build/tests/fortran/unchecked" write "backend=cpu $3" >/dev/null || return 1
    output=$("$build/krill-solve" --replay system --json 2>&1)
    [ $? -eq "$1" ] && printf '%s\n' "$output" | grep -q "\"iterations\": *$2,"
}

echo 1..2
replays_as 0 3 '' || printf 'not '
echo 'ok 1 - a system that converges is replayed'
replays_as 1 2 maxit=2 || printf 'not '
echo 'ok 2 - a system that fails is replayed'
