#!/bin/sh
# Runs each case of misuse.hip in every mode, without its mistake and with it. Prints TAP.
# usage: misuse.sh PROGRAM
program=$1
cases=$("$program") || exit 1
number=0

check() {
    for KRILL_EMULATOR_WIDTH in 32 64; do
        for KRILL_EMULATOR_ORDER in forwards backwards; do
            export KRILL_EMULATOR_WIDTH KRILL_EMULATOR_ORDER
            "$program" "$1" right || return 1
            output=$(ASAN_OPTIONS=symbolize=0 "$program" "$1" wrong 2>&1) && return 1
            case $output in
            *"$2"*) ;;
            *) echo "$output" >&2 && return 1 ;;
            esac
        done
    done
}

while read -r name complaint; do
    number=$((number + 1))
    check "$name" "$complaint" || printf 'not '
    echo "ok $number - $name"
done <<END
$cases
END
echo "1..$number"
