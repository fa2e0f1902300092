#!/bin/sh
# Checks that a test program built with a planted fault fails where it should, for the right reason,
# and only there, and that the same program without the fault passes. Prints TAP.
# usage: fault.sh SOUND_PROGRAM FAULTY_PROGRAM COMPLAINT CAUGHT_MODE [BLIND_MODE]
sound=$1 faulty=$2 complaint=$3 caught=$4 blind=${5-}
number=0

run() {
    output=$(KRILL_EMULATOR_WIDTH=${2%-*} KRILL_EMULATOR_ORDER=${2#*-} "$1" 2>&1)
}

is_caught() {
    ! run "$@" && printf '%s\n' "$output" | grep -q -e "$complaint"
}

check() {
    number=$((number + 1))
    if "$1" "$2" "$3"; then
        echo "ok $number - $4 in mode $3"
    else
        echo "not ok $number - $4 in mode $3"
        printf '%s\n' "$output" | grep -v '^ok ' | sed 's/^/# /'
    fi
}

check run "$sound" "$caught" "passes without the fault"
check is_caught "$faulty" "$caught" "fails with the fault"
test -z "$blind" || check run "$faulty" "$blind" "passes even with the fault"
echo "1..$number"
