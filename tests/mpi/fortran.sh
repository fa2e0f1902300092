#!/bin/sh
# The Fortran module across ranks, and the two examples.
here=$(cd -- "$(dirname -- "$0")" && pwd)
if [ -z "${MPIEXEC-}" ] || [ -z "${KRILL_MPI_FORTRAN-}" ]; then
    echo "1..0 # SKIP this build has no MPI for Fortran, or no command to start it"
    exit 0
fi
# shellcheck source=tests/mpi/launch.sh
. "$here/launch.sh"
# shellcheck source=tests/file/tap.sh
. "$here/../file/tap.sh"
# MPI_Finalize unloads the code that MPI's own leaks could be told by.
export OMP_NUM_THREADS=1 ASAN_OPTIONS="${ASAN_OPTIONS:+$ASAN_OPTIONS:}detect_leaks=0"

# prints RANKS PROGRAM LINES PATTERN
prints() {
    launch "$1" "$build/$2" >out 2>err && test "$(grep -cE "$4" out)" = "$3"
}

check "the example of rows by rank conserves heat" \
    prints 3 examples/mpi/rows_by_rank 3 '^step [1-3]: (1?[0-9]|2[0-3]) iterations, heat 1\.000000$'
check "the example with its own exchange finds the parabola" \
    prints 3 examples/mpi/own_exchange 1 '^[0-9]+ iterations, largest error 0\.000000$'
check "communicators of both kinds, empty ranks, exchanges and refusals" \
    prints 3 tests/mpi/communicators 1 '^all passed$'
check "storage forms, neighbour lists and shared rows" \
    prints 3 tests/mpi/partitions 1 '^all passed$'
finish
