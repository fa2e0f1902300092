# shellcheck shell=sh
# What the tests of krill-solve share, after tap.sh.
unset KRILL_OPTIONS

# file NAME 'FORMAT FIELD SYMMETRY' LINE...
file() {
    path=$1 kind=$2
    shift 2
    printf '%s\n' "%%MatrixMarket matrix $kind" "$@" >"$path"
}

# prints STATUS PATTERN ARGUMENT...
prints() {
    status=$1 pattern=$2
    shift 2
    exits "$status" krill-solve "$@" && grep -q -e "$pattern" out
}

# holds FILE 'NUMBER...': whether the values of an array file are close to these.
holds() {
    awk -v wanted="$2" 'BEGIN { n = split(wanted, w) }
        NR > 2 { for (i = 1; i <= NF; i++) if (($i - w[++k]) ^ 2 < 1e-12 && $i !~ /n/) near++ }
        END { exit k != n || near != n }' "$1"
}

# finds 'NUMBER...' ARGUMENT...
finds() {
    solution=$1
    shift
    rm -f x.mtx
    exits 0 krill-solve -o x.mtx "$@" && holds x.mtx "$solution"
}

# refuses MESSAGE ARGUMENT...: status 2, only the message, and the files as they were.
refuses() {
    message=$1
    shift
    before=$(cksum ./*.mtx)
    exits 2 krill-solve "$@" && grep -q -e "$message" err && test ! -s out &&
        test "$(cksum ./*.mtx)" = "$before"
}

# t is tridiag(-1, 2, -1), and t * (1, 2, 3) = b.
file t.mtx 'coordinate real symmetric' '3 3 5' '1 1 2' '2 1 -1' '2 2 2' '3 2 -1' '3 3 2'
file b.mtx 'array real general' '3 1' 0 0 4
file hole.mtx 'coordinate real general' '2 2 3' '1 1 2' '1 2 1' '2 1 1'
file closed.mtx 'coordinate real symmetric' '2 2 3' '1 1 1' '2 1 -1' '2 2 1'
file nan.mtx 'array real general' '3 1' 0 nan 4
