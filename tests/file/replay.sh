#!/bin/sh
# krill-solve --replay, on the sets that a program wrote just before its own solves.
# shellcheck source=tests/file/tap.sh
. "$(dirname "$0")/tap.sh"
unset KRILL_OPTIONS
side=12
test "$KRILL_TEST_SMALL" != 1 || side=4

# simulate MODEL PRECISION FIELD VARIANT [OPTIONS]: writes the set s, solved.mtx and report.
simulate() {
    exits 0 tests/file/simulation s "$1" "$2" "$3" "$4" "backend=$backend $5" && mv out report
}

# replays STATUS ARGUMENT...: replays s into x.mtx.
replays() {
    status=$1
    shift
    rm -f x.mtx
    exits "$status" krill-solve --replay s -o x.mtx "$@"
}

# shows FIELD VALUE
shows() {
    grep -q "^$1  *$2\$" out
}

same_report() {
    tr -s ' ' <out | grep -E '^(backend|method|precond|reason|iterations|removed) ' | cmp -s - report
}

# repeats STATUS MODEL PRECISION FIELD VARIANT [OPTIONS]: the same report, and the same bits of x.
repeats() {
    ending=$1
    shift
    simulate "$@" && replays "$ending" && same_report && ! shows iterations 0 &&
        shows precision "$2" && cmp -s x.mtx solved.mtx && ! grep -q s.options err
}

# agrees TOLERANCE: whether x.mtx is that near solved.mtx, relative to its 2-norm.
agrees() {
    paste x.mtx solved.mtx | awk -v tolerance="$1" '
        NR > 2 { for (i = 1; 2 * i <= NF; i++) { gap += ($i - $(i + NF / 2)) ^ 2; size += $i ^ 2 } }
        END { exit !(size > 0 && gap <= tolerance ^ 2 * size) }'
}

# The two solves may end an iteration apart, so they agree only as far as they converged.
takes_null_vectors() {
    simulate diffusion7:$side "$1" "$2" halves "rtol=$3" && replays 0 && agrees "$4" &&
        shows removed "$(sed -n 's/^removed //p' report)"
}

test_backend() {
    for precision in single double; do
        for field in real complex; do
            kind="$backend, $precision $field"
            for model in diffusion7 convection7 cloud; do
                check "$kind: $model repeats" repeats 0 $model:$side $precision $field plain
            done
            check "$kind: one stored triangle repeats" \
                repeats 0 diffusion7:$side $precision $field upper stored=upper
            check "$kind: nullspace=constant repeats" \
                repeats 0 diffusion7:$side $precision $field closed nullspace=constant
        done
    done
    check "$backend: given null vectors replay" takes_null_vectors double real 1e-12 1e-9
    check "$backend: complex single ones too" takes_null_vectors single complex 1e-4 1e-2
    check "$backend: multigrid with coordinates repeats" \
        repeats 0 elasticity:7 double real placed 'precond=amg block=3'
    check "$backend: so it does with a map of the nodes" repeats 0 elasticity:7 double real mapped
    check "$backend: fields and a Schur matrix repeat" repeats 0 diffusion7:6 double real split
    check "$backend: multigrid with a near-null vector repeats" \
        repeats 0 diffusion7:12 single complex moded precond=amg
    check "$backend: updated values repeat" repeats 0 diffusion7:$side double real updated
    check "$backend: a monitored solve repeats" repeats 0 convection7:$side double real watched
    check "$backend: uneven rows and a failure repeat" \
        repeats 1 powerlaw:$((side * side * side)) double real plain maxit=3
    check "$backend: the stopping test repeats" repeats 0 diffusion7:$side double real plain \
        'method=bicgstab precond=none norm=max relative_to=r0 rtol=1.23456789e-3 minit=2 dxtol=1e-4'
    check "$backend: guess=zero repeats" repeats 0 diffusion7:$side single real plain guess=zero
}

for backend in ${KRILL_TEST_BACKEND:-cpu gpu}; do
    if test "$backend" = cpu || test "$KRILL_TEST_REQUIRE_GPU" = 1 ||
        exits 0 krill-solve poisson7:1 backend=gpu; then
        test_backend
    else
        skip 'replays on the GPU' 'there is none'
    fi
done
backend=cpu

# edit SCRIPT: changes the options file.
edit() {
    sed "$1" s.options >edited && mv edited s.options
}

fresh() {
    simulate diffusion7:4 "${2:-double}" real plain "$1"
}

words_override() {
    fresh 'maxit=2 method=bicgstab' && replays 1 && shows iterations 2 &&
        replays 0 maxit = 500 && shows method bicgstab
}
check 'words override the saved options, and leave the others' words_override

keeps_environment() {
    (export KRILL_OPTIONS=maxit=3 && fresh) && replays 1 && same_report
}
check "the program's KRILL_OPTIONS are saved" keeps_environment

takes_guess() {
    fresh guess=zero && replays 0 --guess solved.mtx && shows iterations 0
}
check '--guess overrides a saved guess=zero' takes_guess

takes_rhs() {
    fresh guess=zero && replays 0 --rhs ones &&
        exits 0 krill-solve s.mtx --rhs ones backend=cpu -o plain.mtx && cmp -s x.mtx plain.mtx
}
check '--rhs overrides the saved b' takes_rhs

describes() {
    fresh '' single && exits 0 krill-solve --replay=s --info --json &&
        grep -q '^{"matrix": "s.mtx", "rows": 64, .*"precision": "single", .*"frobenius": [1-9]' out
}
check '--info describes the matrix of a set' describes

check 'a name may hold any text' repeats 0 diffusion7:4 double real plain \
    "name='a \"b\" base=1
# precision: single'"
check 'a name may hold both kinds of quote' repeats 0 diffusion7:4 double real plain "name=a'b\"c"

ignores_stale_vectors() {
    simulate diffusion7:4 double real halves && test -s s_null.mtx &&
        repeats 0 diffusion7:4 double real plain
}
check 'the null vectors of an older set are ignored' ignores_stale_vectors

drops_vectors() {
    simulate diffusion7:4 double real halves && replays 1 nullspace=none maxit=50 &&
        ! grep -q removed out
}
check 'nullspace=none drops the null vectors' drops_vectors

# warns WORDS VARIANT OPTIONS
warns() {
    simulate diffusion7:4 double real "$2" "$3" && replays 0 && grep -q "s.options: .*$1" err &&
        shows precond jacobi
}
check 'a preconditioner callback is missed aloud' warns callback callback
check 'so is one that the options name' warns callback callback precond=callback
check 'so is a kept preconditioner' warns reuse=keep updated reuse=keep

moves_to_cpu() {
    fresh && edit 's/^# backend: cpu/# backend: gpu/' && replays 0 backend=cpu && same_report &&
        replays 0 && { shows backend gpu || grep -q 'ran on a GPU' err; }
}
check 'a set from a GPU runs anywhere' moves_to_cpu

travels() {
    fresh && mkdir mail || return
    for suffix in .mtx _b.mtx _x.mtx .options; do
        awk '{ printf "%s\r\n", $0 } NR == 1 && /^#/ { printf "# sent: today\r\n" }' \
            s$suffix >mail/poisson7:4$suffix
    done
    (cd mail && exits 0 krill-solve --replay poisson7:4 -o x.mtx) && cmp -s mail/x.mtx solved.mtx
}
check 'a set may be renamed, commented on and given CRLF line ends' travels

# refuses MESSAGE ARGUMENT...: status 2, only the message, and the set as it was.
refuses() {
    message=$1
    shift
    before=$(cksum s[._]*)
    exits 2 krill-solve "$@" && grep -q -e "$message" err && test ! -s out &&
        test "$(cksum s[._]*)" = "$before"
}

# refuses_edit MESSAGE SCRIPT
refuses_edit() {
    fresh && edit "$2" && refuses "s.options.*$1" --replay s
}
check 'refuses a later format' refuses_edit 'has format 2' '1s/1$/2/'
check 'refuses a file without the title' refuses_edit 'does not start' 1d
check 'refuses an unknown precision' refuses_edit precision 's/double/half/'
check 'refuses an unknown list of files' refuses_edit files 's/ _b.mtx//'
check 'refuses a saved option that is wrong' refuses_edit fastest 's/^method=.*/method=fastest/'
check 'refuses a saved base' refuses_edit "'base' does not apply" 's/^method=.*/base=0/'

fresh '' single
printf '%s\n' '%%MatrixMarket matrix coordinate real general' '64 1 1' '2 1 1e300' >huge.mtx
check 'refuses a b too large for single precision' refuses 'b has a value' --replay s --rhs huge.mtx
check 'refuses a matrix before --replay' refuses 'its own matrix' s.mtx --replay s
check 'refuses a matrix after --replay' refuses "unexpected 's.mtx'" --replay s s.mtx
check 'refuses a set without its options' refuses 'absent.options: cannot open' --replay absent
for suffix in .mtx _b.mtx _x.mtx .options; do
    check "refuses to overwrite s$suffix" refuses 'overwrite an input' --replay s -o s$suffix
done

simulate diffusion7:3 double real halves
cp huge.mtx s_null.mtx
check 'refuses null vectors of another length' refuses 's_null.mtx is 64 by 1' --replay s
rm s_null.mtx
check 'refuses a set that lacks a file' refuses 's_null.mtx: cannot open' --replay s
finish
