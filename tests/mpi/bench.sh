#!/bin/sh
# Usage: tests/mpi/bench.sh [memory] [traffic] [scaling] [overhead] [stream] [peer] [iterations]
# Run it in the build folder, after `make bench-mpi`. It prints a table for each part, and fails if
# a bar is missed. BACKEND (cpu), CORES (all), BRICK (40), SCALING_BOX (128) and BOX (256) set
# the cases. With no part named it runs the first four. `stream` needs a GPU and NCCL. The last two
# read the field systems in FIELD, of UNKNOWNS unknowns (0, for each family's own size) and SEED (1).
set -eu
: "${MPIEXEC:=mpiexec}" "${BACKEND:=cpu}" "${CORES:=$(nproc)}" "${BRICK:=40}" "${BOX:=256}"
: "${SCALING_BOX:=128}" "${UNKNOWNS:=0}" "${SEED:=1}"
# shellcheck source=tests/mpi/launch.sh
. "$(dirname -- "$0")/launch.sh"
jacobi="backend=$BACKEND method=cg precond=jacobi"
amg="backend=$BACKEND method=cg precond=amg"
rows=$(mktemp)
trap 'rm -f "$rows"' EXIT
missed=0

heading() {
    printf '\n%s\n\n' "$1"
    echo "| Mode | Ranks | Threads | Solver | Rows a rank | Iterations | Set-up s | Solve s |" \
        "Peak MB | Resident MB | Messages | Bytes | Reductions | Their bytes |"
    echo "|---|---|---|---|---|---|---|---|---|---|---|---|---|---|"
    : >"$rows"
}

# row RANKS THREADS MODE M REPEATS OPTIONS...
row() {
    ranks=$1
    export OMP_NUM_THREADS="$2"
    shift 2
    launch "$ranks" tests/mpi/krill-bench-mpi "$@" >"$rows.new"
    tee -a "$rows" <"$rows.new"
    rm "$rows.new"
}

# bar COLUMN FIRST_ROW LATER_ROW LIMIT WHAT: the later row's figure over the first's.
bar() {
    awk -F'|' -v column=$(($1 + 1)) -v first="$2" -v later="$3" -v limit="$4" -v what="$5" '
        NR == first { base = $column + 0 } NR == later { figure = $column + 0 }
        END { if (base <= 0) { print what ": too small to judge"; exit 1 }
              printf "%s: %.3f, against at most %s: %s\n", what, figure / base, limit,
                  (figure <= limit * base) ? "met" : "MISSED"
              exit (figure > limit * base) }' "$rows" || missed=1
}

# The step from one rank to two adds the offdiag. From there only a brick's faces may add to it.
# The solves converge, since one that is stopped may take memory to look for the cause.
memory() {
    heading "Memory of a rank with $BRICK^3 rows"
    for options in "$jacobi" "$amg"; do
        for ranks in 1 2 4 8; do row "$ranks" 1 weak "$BRICK" 3 "$options"; done
    done
    echo
    bar 9 2 4 1.1 "Peak on 8 ranks over 2, Jacobi"
    bar 9 6 8 1.25 "Peak on 8 ranks over 2, multigrid"
}

traffic() {
    heading "What a rank sends in an iteration"
    for options in "cg precond=jacobi" "cg precond=ilu" "bicgstab precond=jacobi" \
        "gmres precond=jacobi" "cg precond=amg"; do
        row 8 1 weak "$BRICK" 3 "backend=$BACKEND maxit=3 method=$options"
    done
}

# On one core, and then on 4, 16 and so on, up to the largest power of two that there is room for.
scaling() {
    heading "Strong scaling on $SCALING_BOX^3 cells, by ranks and by threads"
    cores=1
    row 1 1 strong "$SCALING_BOX" 1 "$jacobi maxit=50" "$amg"
    while [ $((2 * cores)) -le "$CORES" ]; do
        cores=$((4 * cores <= CORES ? 4 * cores : 2 * cores))
        row "$cores" 1 strong "$SCALING_BOX" 5 "$jacobi maxit=50" "$amg"
        row 1 "$cores" serial "$SCALING_BOX" 5 "$jacobi maxit=50" "$amg"
    done
    last=$(wc -l <"$rows")
    [ "$cores" -gt 1 ] || return 0
    echo
    bar 7 $((last - 1)) $((last - 3)) 1.25 "Set-up on $cores ranks over threads, Jacobi"
    bar 7 "$last" $((last - 2)) 1.25 "Set-up on $cores ranks over threads, multigrid"
}

# The best of many short solves is steadier than that of a few long ones.
overhead() {
    heading "One rank beside the serial library, on $BOX^3 cells"
    row 1 "$CORES" both "$BOX" 9 "$jacobi maxit=15" "$amg maxit=3"
    echo
    bar 8 1 2 1.05 "Solve on one rank over serial, Jacobi"
    bar 8 3 4 1.05 "Solve on one rank over serial, multigrid"
}

# Both solvers stop at the same iteration, so the ratio of the solves is that of the iterations.
stream() {
    heading "One rank with a periodic halo through NCCL beside the serial library, on 100^3 cells"
    endless="backend=gpu method=cg rtol=1e-30"
    row 1 "$CORES" periodic 100 5 "$endless precond=jacobi maxit=200" "$endless precond=amg maxit=12"
    echo
    bar 8 1 2 1.15 "Iteration through NCCL over serial, Jacobi"
    bar 8 3 4 1.15 "Iteration through NCCL over serial, multigrid"
}

# field RANKS MODE FAMILY...
field() {
    echo
    ranks=$1 mode=$2
    shift 2
    export OMP_NUM_THREADS=1
    launch "$ranks" tests/bench/krill-bench-ranks "$mode" "${FIELD:?names no folder}" "$UNKNOWNS" \
        "$SEED" "$@" || missed=1
}

[ $# -gt 0 ] || set -- memory traffic scaling overhead
for part; do
    case $part in
    memory) memory ;;
    traffic) traffic ;;
    scaling) scaling ;;
    overhead) overhead ;;
    stream) stream ;;
    peer) field "$CORES" peer bubbles reservoir tets elastic ;;
    iterations) field 64 iterations ;;
    *) echo "$0: there is no part named $part" >&2 && exit 2 ;;
    esac
done
exit $missed
