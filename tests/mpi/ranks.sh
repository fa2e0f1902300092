#!/bin/sh
# Runs the suite of tests/mpi/ranks, or of the program named, on each number of ranks in
# KRILL_TEST_RANKS, as one stream of TAP.
here=$(cd -- "$(dirname -- "$0")" && pwd)
program=${top_builddir:-$PWD}/${1:-tests/mpi/ranks}
if [ -z "${MPIEXEC-}" ]; then
    echo "1..0 # SKIP this build has no MPI, or no command to start it"
    exit 0
fi
# shellcheck source=tests/mpi/launch.sh
. "$here/launch.sh"
export OMP_NUM_THREADS=1 LSAN_OPTIONS="suppressions=$here/leaks.supp:print_suppressions=0"

for ranks in ${KRILL_TEST_RANKS:-1 2 3 8}; do
    echo "ranks $ranks"
    launch "$ranks" "$program" 2>&1
    echo "status $?"
done | awk '
    function line(text) { print text; count++; failed += text ~ /^not/ }
    /^ranks [0-9]+$/ { ranks = "on " $2 ", "; planned = 0; next }
    /^1\.\.[0-9]+$/ { planned = 1; next }
    /^status [0-9]+$/ {
        line((planned && $2 == 0 ? "" : "not ") "ok - " ranks "every rank ends well"); next
    }
    /^(not )?ok [0-9]+ - / { sub(/[0-9]+ - /, "- " ranks); line($0); next }
    { print (/^#/ ? "" : "# ") $0 }
    END { print "1.." count; exit failed > 0 }'
