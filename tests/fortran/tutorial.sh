#!/bin/sh
# docs/tutorial.md shows lines of its programs, and what those programs print.
here=$(cd -- "$(dirname -- "$0")" && pwd)
# shellcheck source=tests/file/tap.sh
. "$here/../file/tap.sh"
# shellcheck source=tests/mpi/launch.sh
. "$here/../mpi/launch.sh"
page=$here/../../docs/tutorial.md
export KRILL_OPTIONS=backend=cpu OMP_NUM_THREADS=1
export ASAN_OPTIONS="${ASAN_OPTIONS:+$ASAN_OPTIONS:}detect_leaks=0"

shows_real_lines() {
    sed 's/^ *//' "$here"/../../examples/tutorial/*.f90 >real
    awk '/^```/ { inside = /fortran/; next } inside { sub(/^ */, ""); print }' "$page" >shown
    : >err
    test -s shown && ! grep -vxFf real shown >out
}
check 'the code on the page is that of the programs' shows_real_lines

# With another compiler the matrix has other last bits, so a count may differ by 2% or by one.
# Residuals are not compared.
same_lines() {
    awk 'NR == FNR { lines[++count] = $0; next }
        { if (split(lines[++seen], shown) != NF) { differs = 1; exit }
          for (k = 1; k <= NF; k++)
              if ($(k + 1) ~ /^iterations/ ? ($k - shown[k]) ^ 2 > (1 + $k / 50) ^ 2 : $k != shown[k] && $k !~ /e-/)
                  { differs = 1; exit } }
        END { exit differs || count == 0 || seen != count }' shown out
}

# prints PROGRAM [LAUNCHER...]: what follows its command line on the page.
prints() {
    program=$1
    shift
    awk -v command="./$program" '/^(```|\$ )/ { inside = $NF == command; next } inside' "$page" >shown
    "$@" "$build/examples/tutorial/$program" >out 2>err && same_lines
}

for program in own_cg one_solve time_loop on_gpu on_ranks; do
    if [ ! -x "$build/examples/tutorial/$program" ] || [ "$program${MPIEXEC-}" = on_ranks ]; then
        skip "$program" 'this build cannot run it'
    elif [ $program = on_ranks ]; then
        check "$program prints what the page shows" prints $program launch 2
    else
        check "$program prints what the page shows" prints $program
    fi
done
finish
