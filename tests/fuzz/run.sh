#!/bin/sh
# Usage: run.sh TARGET [SECONDS]
# Runs fuzzing/TARGET from its seeds: a fixed number of inputs from a fixed random seed, or else for
# so many seconds, adding to the inputs that earlier long runs have left in fuzzing/TARGET.corpus.
set -eu
target=$1 seconds=${2-} program=fuzzing/$1

rm -rf "$program.seeds"
mkdir -p "$program.seeds"
sh "$(dirname "$0")/seeds.sh" "$target" "$program.seeds"
if test -n "$seconds"; then
    mkdir -p "$program.corpus"
    set -- -max_total_time="$seconds" "$program.corpus"
else
    set -- -seed=1 -runs=5000
fi
# No input of 4096 bytes has cause to take 10 seconds, or to ask for 512 MB at once.
if "$program" "$@" "$program.seeds" -max_len=4096 -timeout=10 -malloc_limit_mb=512 \
    -artifact_prefix="$program-" >"$program.log" 2>&1; then
    echo "$target: $(grep '^Done' "$program.log"), no finding"
else
    tail -n 60 "$program.log"
    exit 1
fi
