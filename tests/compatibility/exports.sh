#!/bin/sh
# The installed libraries export what they should, and the command is complete.
# shellcheck source=tests/compatibility/installed.sh
. "$(dirname -- "$0")/installed.sh"

: "${bindir:?}" "${mandir:?}"

for library in "$libdir"/libkrill*.so "$libdir"/libkrill*.a; do
    [ ! -f "$library" ] ||
        check "${library##*/} has only its own names" "$top/build-aux/check-exports" "$library"
done

# plant NAME...: a library that defines just these names.
plant() {
    printf 'void %s(void) {}\n' "$@" >planted.c
    $CC -shared -fPIC planted.c -o libkrill.so && cp libkrill.so libkrill_fortran.so
}
# shellcheck disable=SC2046 # one word per name
plant stranger $(grep -vx krill_solve "$here/libkrill.symbols")
check "a function that is gone is noticed" \
    fails_with "breaks programs: krill_solve" "$top/build-aux/check-exports" libkrill.so
check "a function that is not listed is noticed" \
    fails_with "libkrill.symbols: stranger" "$top/build-aux/check-exports" libkrill.so
check "a foreign name is noticed" \
    fails_with "Krill's: stranger" "$top/build-aux/check-exports" libkrill_fortran.so

check "krill-solve solves" "$bindir/krill-solve" diffusion7:8
check "krill-solve has a manual page" test -s "$mandir/man1/krill-solve.1"
finish
