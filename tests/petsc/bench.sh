#!/bin/sh
# Usage: make bench-petsc [RANKS=1] [REPEATS=3] [ONLY='ksp/ex2 ...']
# Times Krill beside GAMG and BoomerAMG in PETSc's own tutorial programs, by PETSc's log: the
# seconds in PCSetUp and KSPSolve, to a true relative residual of 1e-8. Each peer has the best of
# its settings below. Fails if a solve does not converge, or if Krill alone is not twice as fast.
here=$(cd -- "$(dirname -- "$0")" && pwd)
# shellcheck source=tests/petsc/loading.sh
. "$here/loading.sh"
# shellcheck source=tests/petsc/programs.sh
. "$here/programs.sh"
# shellcheck source=tests/file/tap.sh
. "$here/../file/tap.sh"
# shellcheck source=tests/mpi/launch.sh
. "$here/../mpi/launch.sh"
export OMP_NUM_THREADS=1 OMPI_MCA_mpi_yield_when_idle=0

# measure ARGUMENT...: prints the seconds and all iterations, or nothing for a failed solve. A KSP's
# own set-up may hold the program's assembly, and does not count.
measure() {
    launch "${RANKS:-1}" "$compiled" -ksp_rtol 1e-8 -ksp_max_it 300 -ksp_converged_reason \
        -log_view :log:ascii_flamegraph "$@" >out 2>err &&
        grep -q CONVERGED out && ! grep -q DIVERGED out &&
        awk 'NR == FNR { if (/CONVERGED/) its += $NF; next }
            /PCSetUp/ || (/KSPSolve/ && !/KSPSetUp/) { sum += $NF }
            END { print sum / 1e6, its }' out log
}

# best SETTING...: the least time of one run of each, and of more runs of the fastest.
best() {
    for setting; do
        # shellcheck disable=SC2086 # one word per flag
        result=$(measure $arguments $method $setting) && echo "$result $setting"
    done | sort -g | head -n 1 >fastest
    [ -s fastest ] || return
    for _ in $(seq 2 "${REPEATS:-3}"); do
        # shellcheck disable=SC2046,SC2086
        measure $arguments $method $(cut -d ' ' -f 3- fastest)
    done | cat - fastest | sort -g | head -n 1 | cut -d ' ' -f 1,2
}

gamg='-pc_type gamg -pc_gamg_reuse_interpolation true'
boomer='-pc_type hypre -pc_hypre_boomeramg_coarsen_type HMIS -pc_hypre_boomeramg_interp_type ext+i'
boomer="$boomer -pc_hypre_boomeramg_P_max 4"

# row PROGRAM METHOD ARGUMENTS
row() {
    case " ${ONLY:-$1} " in *" $1 "*) ;; *) return ;; esac
    compile "$1" || exit
    method="-ksp_type $2 -ksp_norm_type unpreconditioned" arguments=$3
    echo "$(best '-pc_type krill -ksp_type preonly -ksp_norm_type none');$(best '-pc_type krill');$(
        best "$gamg" "$gamg -pc_gamg_threshold 0.01 -mg_levels_ksp_max_it 1 -mg_levels_pc_type sor -mg_levels_ksp_type richardson");$(
        best '-pc_type hypre' "$boomer" "$boomer -pc_hypre_boomeramg_agg_nl 1")" |
        awk -F ';' -v name="$1 $3" '{
            printf "| `%s` |", name
            for (k = 1; k <= 4; k++) {
                split($k, part, " ")
                seconds[k] = $k == "" ? 1e300 : part[1]
                printf $k == "" ? " Unsolved |" : " %.2f (%d) |", part[1], part[2]
            }
            for (k = 3; k <= 4; k++) printf $k == "" || $1 == "" ? " |" : " %.1f |", seconds[k] / seconds[1]
            print ""
            exit $2 == "" || 2 * seconds[1] > seconds[3] || 2 * seconds[1] > seconds[4]
        }' || failures=$((failures + 1))
}

echo '| Program | Krill alone | Krill as the preconditioner | GAMG | BoomerAMG | Gain over GAMG | Over BoomerAMG |'
echo '|---|---|---|---|---|---|---|'
row ksp/ex2 cg '-m 1000 -n 1000'
row ksp/ex34 cg '-da_grid_x 96 -da_grid_y 96 -da_grid_z 96'
row ksp/ex45 cg '-da_refine 4'
row ksp/ex54 cg '-ne 799'
row ksp/ex56 cg '-ne 39 -use_mat_nearnullspace'
row snes/ex5f cg '-da_refine 7'
row snes/ex19 fgmres '-da_refine 5 -lidvelocity 10'
row snes/ex19 fgmres '-da_refine 5 -lidvelocity 10 -pc_krill_fields 1/2/3/4'
row snes/ex48 fgmres '-M 48 -P 12 -thi_mat_type aij'
test $failures = 0
