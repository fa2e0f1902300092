# shellcheck shell=sh disable=SC2034 # the scripts that read this use its variables
# What the checks of an installed Krill share. `make installcheck` sets PKG_CONFIG_PATH, CC, FC
# ("no" for none) and, where those libraries are built, MPI's flags in MPI_C and MPI_FORTRAN.

# shellcheck source=tests/mpi/launch.sh
. "$(dirname -- "$0")/../mpi/launch.sh"
# shellcheck source=tests/compatibility/verdicts.sh
. "$(dirname -- "$0")/verdicts.sh"
unset KRILL_OPTIONS

# require COMMAND: without it the script ends, in a skip unless KRILL_TEST_REQUIRE_TOOLS=1.
require() {
    command -v "$1" >/dev/null && return
    if [ "${KRILL_TEST_REQUIRE_TOOLS-}" = 1 ]; then
        check "$1 is installed" false
    else
        skip "${0##*/}" "there is no $1"
    fi
    finish
    exit
}

require pkg-config
libdir=$(pkg-config --variable=libdir krill) || exit
static=
[ -f "$libdir/libkrill.so" ] || static=--static

# A build that leaves the run path out of the flags relies on the loader's own search.
pkg-config --libs krill | grep -q rpath ||
    export LD_LIBRARY_PATH="$libdir${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"

# Sets what a source file is built with, and fails if Krill was built without that.
choose_for() {
    uses_mpi=$(grep -ciE '^ *(use +(krill_)?mpi|#include <(krill/)?mpi\.h>)' "$1")
    case $1:$uses_mpi in
    *.c:0) compiler=$CC package=krill libraries=-lm ;;
    *.c:*) compiler=$CC package=krill-mpi libraries="${MPI_C-} -lm" ;;
    *:0) compiler=$FC package=krill-fortran libraries= ;;
    *) compiler=$FC package=krill-mpi-fortran libraries=${MPI_FORTRAN-} ;;
    esac
    case $package in
    krill-mpi) [ -n "${MPI_C+set}" ] && [ -n "$MPIEXEC" ] ;;
    krill-mpi-fortran) [ -n "${MPI_FORTRAN+set}" ] && [ -n "$MPIEXEC" ] ;;
    *) [ "$compiler" != no ] ;;
    esac
}

# run PROGRAM: on two ranks if choose_for saw MPI. The argument keeps the examples small.
run() {
    if [ "$uses_mpi" -gt 0 ]; then launch 2 "$1" 8; else "$1" 8; fi
}

# build_and_run ARGUMENT...: with nothing more than the flags from pkg-config, and MPI's own.
build_and_run() {
    # shellcheck disable=SC2046,SC2086 # one word per flag
    $compiler "$@" $(pkg-config $static --cflags --libs "$package") $libraries -o program &&
        run ./program
}

# check_program CLAIM SOURCE [ARGUMENT]...: the arguments go before the source.
check_program() {
    if choose_for "$2"; then
        claim=$1 source=$2
        shift 2
        check "$claim" build_and_run "$@" "$source"
    else
        skip "$1" "this build cannot run programs of $package"
    fi
}

# needs_no_shared_krill PROGRAM...
needs_no_shared_krill() {
    objdump -p "$@" >headers && ! grep 'NEEDED.*libkrill' headers
}
