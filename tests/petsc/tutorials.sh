#!/bin/sh
# PETSc's tutorial programs get the same x with Krill as with one of PETSc's direct solvers.
here=$(cd -- "$(dirname -- "$0")" && pwd)
# shellcheck source=tests/petsc/loading.sh
. "$here/loading.sh"
# shellcheck source=tests/petsc/programs.sh
. "$here/programs.sh"
if [ ! -d "$programs" ] && [ "${KRILL_TEST_REQUIRE_TOOLS-}" != 1 ]; then
    echo "1..0 # SKIP PETSc's tutorial programs are not in $programs"
    exit 0
fi
# shellcheck source=tests/file/tap.sh
. "$here/../file/tap.sh"
# shellcheck source=tests/mpi/launch.sh
. "$here/../mpi/launch.sh"
export OMP_NUM_THREADS=1

# solution RANKS FILE ARGUMENT...: saves x of the first linear solve, or a SNES's own solution.
solution() {
    ranks=$1 file=$2
    shift 2
    launch "$ranks" "$compiled" "$@" -ksp_rtol 1e-11 -ksp_converged_reason \
        "-${program%/*}_view_solution" "ascii:$file" >out 2>err &&
        grep -q CONVERGED out && ! grep -q DIVERGED out
}

close() {
    awk 'FNR == 1 { k = 0 } NF == 1 && /^-?[0-9]/ { k++; if (NR == FNR) { x[n = k] = $1; size += $1 ^ 2 }
        else gap += ($1 - x[k]) ^ 2 } END { exit !(n > 100 && k == n && gap <= 1e-10 * size) }' "$1" "$2"
}

# agrees RANKS PROGRAM ARGUMENT...: as a preconditioner of the program's own method, and alone.
agrees() {
    ranks=$1 program=$2
    shift 2
    compile "$program" >out 2>err &&
        solution "$ranks" exact "$@" -pc_type redundant -redundant_pc_type lu \
            -redundant_pc_factor_shift_type inblocks &&
        solution "$ranks" preconditioned "$@" -pc_type krill && close exact preconditioned &&
        solution "$ranks" solved "$@" -pc_type krill -ksp_type preonly && close exact solved
}

check 'ksp/ex2, a Laplacian' agrees 1 ksp/ex2 -m 80 -n 80
check 'ksp/ex34, with a null space' agrees 2 ksp/ex34 -da_grid_x 18 -da_grid_y 18 -da_grid_z 18
check 'ksp/ex45, with a guess and boundary rows, under CG' agrees 2 ksp/ex45 -da_refine 1 -ksp_type cg
check 'ksp/ex54, with coordinates for one unknown' agrees 1 ksp/ex54 -ne 49
check 'ksp/ex56, elasticity with coordinates' agrees 1 ksp/ex56 -ne 7
check 'ksp/ex56, with a near-null space' agrees 1 ksp/ex56 -ne 7 -use_mat_nearnullspace
check 'snes/ex19, a driven cavity in BAIJ' agrees 2 snes/ex19 -da_refine 2 -dm_mat_type baij
check 'snes/ex48, an ice sheet in SBAIJ' agrees 2 snes/ex48 -M 8 -P 4 -thi_mat_type sbaij
if [ -n "${MPI_FORTRAN-}" ]; then
    check 'ksp/ex2f, in Fortran' agrees 2 ksp/ex2f -m 80 -n 80
    check 'ksp/ex54f, anisotropy in Fortran' agrees 1 ksp/ex54f -ne 39
    check "snes/ex5f, Bratu's problem in Fortran" agrees 2 snes/ex5f -da_refine 3
else
    skip 'the programs in Fortran' 'this build has no MPI from Fortran'
fi
finish
