#!/bin/sh
# The static libraries link with the flags of `pkg-config --static`.
# shellcheck source=tests/compatibility/installed.sh
. "$(dirname -- "$0")/installed.sh"

if [ ! -f "$libdir/libkrill.a" ]; then
    skip "static libraries" "configure with --enable-static"
    finish
    exit
fi

# The linker would prefer the shared ones, so it looks first where there are only archives.
mkdir archives && ln -s "$libdir"/libkrill*.a archives
static=--static
for source in solver.c ranks.c solver.f90 ranks.f90; do
    set -- -Larchives
    [ "${source#*.}" = c ] || set -- "$@" "$here/expectations.f90"
    rm -f program
    check_program "$source runs with the static libraries" "$here/$source" "$@"
    [ ! -f program ] || check "$source needs no shared Krill" needs_no_shared_krill program
done
finish
