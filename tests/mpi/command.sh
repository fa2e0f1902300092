#!/bin/sh
# krill-solve under mpiexec.
# shellcheck source=tests/file/tap.sh
here=$(cd -- "$(dirname -- "$0")" && pwd) && . "$here/../file/tap.sh"
# shellcheck source=tests/file/solving.sh
. "$here/../file/solving.sh"

stays_alone() {
    PMI_SIZE=2 KRILL_SOLVE_MPI=no exits 0 krill-solve t.mtx && ! grep -q '^ranks' out
}
check 'KRILL_SOLVE_MPI=no keeps a rank alone' stays_alone
refuses_ranks() {
    (export PMI_SIZE=2 && refuses 'this build has no MPI' t.mtx -o x.mtx)
}
if [ -z "${MPIEXEC-}" ]; then
    [ -n "${KRILL_WITH_MPI-}" ] || check 'a build without MPI refuses several ranks' refuses_ranks
    finish
    exit
fi
# shellcheck source=tests/mpi/launch.sh
. "$here/launch.sh"
# MPI_Finalize unloads the code that MPI's own leaks could be told by.
export OMP_NUM_THREADS=1 ASAN_OPTIONS="${ASAN_OPTIONS:+$ASAN_OPTIONS:}detect_leaks=0"

# ends RANKS STATUS ARGUMENT...
ends() {
    ranks=$1 status=$2
    shift 2
    launch "$ranks" "$build/krill-solve" "$@" >out 2>err
    test $? = "$status"
}

# agrees RANKS ARGUMENT...: with one process, on x and nearly on the iterations.
agrees() {
    ranks=$1
    shift
    exits 0 krill-solve "$@" -o one.mtx && alone=$(sed -n 's/^iterations *//p' out) &&
        ends "$ranks" 0 "$@" -o x.mtx && test "$(grep -c "^ranks  *$ranks\$" out)" = 1 &&
        test "$(sed -n 's/^iterations *//p' out)" -le $((alone + alone / 4 + 1)) &&
        holds x.mtx "$(tail -n +3 one.mtx | tr '\n' ' ')"
}

check 'a model problem, with multigrid' agrees 3 diffusion7:12 precond=amg rtol=1e-12
file z.mtx 'array complex general' '3 1' '0 0' '0 1' '4 0'
check 'more ranks than rows, with a complex b and a guess' agrees 4 t.mtx --rhs z.mtx --guess b.mtx
for variant in placed mapped; do
    exits 0 tests/file/simulation s elasticity:7 double real $variant 'precond=amg block=3 rtol=1e-12'
    check "a saved solid that is $variant" agrees 3 --replay s
done
for variant in halves moded; do
    exits 0 tests/file/simulation s diffusion7:8 double real $variant 'precond=amg rtol=1e-12'
    check "a saved system that is $variant" agrees 2 --replay s
done
exits 0 tests/file/simulation s diffusion7:6 double real split 'rtol=1e-12'
check 'a saved system with fields and a Schur matrix' \
    agrees 3 --replay s field1_precond=jacobi field2_precond=jacobi

compares() {
    ends 2 0 diffusion7:6 --compare method=cg && test "$(grep -c '^fastest' out)" = 1
}
check '--compare runs every choice on all ranks' compares
stops() {
    ends 2 1 diffusion7:8 precond=jacobi maxit=2 --history h.csv && test "$(wc -l <h.csv)" = 4
}
check 'a solve that does not converge ends with 1, and has its history' stops

# says RANKS MESSAGE ARGUMENT...: once.
says() {
    ranks=$1 message=$2
    shift 2
    ends "$ranks" 2 "$@" && test "$(grep -c -e "$message" err)" = 1
}
check 'a missing file is reported once' says 3 'cannot open' absent.mtx
awk 'BEGIN { for (k = 1; k <= 27; k++) print k, k % 5, k == 27 ? "nan" : k % 3 }' >xyz.txt
check "a fault in the last rank's coordinates ends all" \
    says 2 'rank 1: the z coordinate' elasticity:3 --coordinates xyz.txt
differs() {
    launch 1 "$build/krill-solve" t.mtx : -n 1 "$build/krill-solve" hole.mtx >out 2>err
    test $? = 2 && grep -q 'different arguments' err
}
check 'ranks with different arguments are refused' differs

finish
