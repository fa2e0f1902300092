#!/bin/sh
# The generator of field systems, at its smallest size.
# shellcheck source=tests/file/tap.sh
. "$(dirname "$0")/../../file/tap.sh"

for python in python3 /usr/bin/python3 ''; do
    "$python" -c 'import numpy, scipy' 2>/dev/null && break
done
if [ -z "$python" ]; then
    skip "the generator" "no Python with numpy and scipy"
    finish
    exit
fi

# runs STATUS SCRIPT ARGUMENT...
runs() {
    expected=$1 script=$tests/$2
    shift 2
    "$python" -B "$script" "$@" >out 2>err
    test $? = "$expected"
}

refuses() {
    words=$1
    shift
    runs 2 generate.py refused "$@" && grep -q -e "$words" err && test ! -e refused
}

makes_seeds_and_sizes() {
    runs 0 generate.py some bubbles --seeds 1 2 --scales 0.00125 0.0025 --jobs 2 &&
        test "$(cd some && echo ./*)" = "./bubbles-10000-1 ./bubbles-5000-1 ./bubbles-5000-2"
}

follows_the_seed() {
    cmp -s all/bubbles-5000-1/values.f64 some/bubbles-5000-1/values.f64 &&
        ! cmp -s some/bubbles-5000-1/values.f64 some/bubbles-5000-2/values.f64
}

check "it makes the benchmark's families" runs 0 generate.py all --unknowns 5e3 --jobs 2
check "it makes the coupled ones" runs 0 generate.py all stokes twophase --unknowns 5e3
check "the systems are what they claim to be" runs 0 check.py all/*
check "it makes each seed at the first size, and each size with the first seed" makes_seeds_and_sizes
check "the seed, and nothing else, changes a system" follows_the_seed
check "it refuses an unknown family" refuses "no family" cheese
check "it refuses a size beyond 32-bit indices" refuses "must have" bubbles --scales 100
finish
