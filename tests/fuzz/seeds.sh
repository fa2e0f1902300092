#!/bin/sh
# Usage: seeds.sh TARGET FOLDER
# Writes the inputs that a fuzz target starts from: a small one of each form.
set -eu
target=$1 folder=$2 count=0

# seed LINE...
seed() {
    count=$((count + 1))
    printf '%b\n' "$@" >"$folder/$count"
}

# market 'BANNER WORDS' LINE...
market() {
    banner=$1
    shift
    seed "%%MatrixMarket $banner" "$@"
}

# boeing LINE...: from the type on.
boeing() {
    seed 'Title' '4 1 1 1 1' "$@"
}

matrix_market_seeds() {
    market 'matrix coordinate real general' '% note' '3 4 5' '3 1 1.5D+00' '1 4 -.5' '1 2 1.0-100' \
        '3 1 +2e307' '2 2 nan'
    gzip -nc "$folder/1" >"$folder/gzip"
    { printf '\377\376' && iconv -t UTF-16LE "$folder/1"; } >"$folder/utf16"
    market 'matrix coordinate real symmetric' '3 3 4 1 0' '1 1 2' '2 1 1e308' '2 3 -1' '2 1 7' \
        '1 5' '2 5' '3 5'
    market 'matrix coordinate complex hermitian' '2 2 2' '1 1 1 0' '2 1 (2.0, -3)'
    market 'matrix coordinate complex skew-symmetric' '2 2 2\r' '2 1 2 3\r' '1 1 0 0\r'
    market 'matrix coordinate integer general' '2000000000 70000 3' '1999999999 7 1' '1 69999 2' \
        '1 1 3'
    market 'matrix coordinate pattern general' '1 400 40' "$(seq -f '1 %g' 400 -10 10)"
    market 'matrix array real general' '2 2' 1 '4503599627370497.5' '-Infinity' '2.47e-324'
    market 'matrix array complex symmetric' '2 2' '1 2' '3 4' '5 6'
    market 'matrix array double skew-symmetric' '3 3' 1 2 3
    market 'vector coordinate real general' 2 '2 1' '1 2'
    market 'vector,array,unsigned-integer,general' '2,,' '"1";' '2,'
    seed '\0357\0273\0277b' '# note' 1.5 '-2,,' 3d0
    seed '(1,2)' '( 3.0 , 4.0 )'
    seed '1 2 3.5'
}

boeing_seeds() {
    boeing 'RUA 3 3 4 0' '(4I2) (4I1) (1P,3D10.2) (2(1X,F5.2))' 'FGX 1 0' ' 1 3 4 5' 3123 \
        '  1.00D 00 -2.50D+01  1.00-100' '  4.00D+00' '   100  2.00' '  3.00' '  1.00  2.00' \
        '  3.00' '  1.00  2.00' '  3.00'
    gzip -nc "$folder/1" >"$folder/gzip"
    boeing 'CHA 2 2 2' '(3I3) (3I3) (4ES9.1E2)' 'MNX 2 1' '  1  3  3' '  1  2' \
        '  1.0E+00  0.0E+00  2.0E+00 -3.0E+00' '  1  1  2' '  2' '1 2' '1 2 3 4' '5 6 7 8'
    boeing 'rza 2 2 1 0' '(1X,2(I4)) (I0) (G12.4)' '    1   2' '   2' 2 '   1.500    '
    boeing 'PSA 2 2 2 0' '(16I5) (16I5)   (5E16.8)' 'F 1' '1 2 3' \
        "$(printf '%-72s%s' '    2    2' CARD0002)" '1. 2.'
    boeing 'RSE 3 2 4 6' '(9I2) (9I2) (9F3.0)' 'MG 1' ' 1 3 5' ' 1 2 3 2' '1 2 3 4 5 6' \
        '1 2 3 4 5 6 7'
    boeing 'CUE 2 1 2 4' '(9I2) (9I2) (9F3.0)' '1 3' '2 1' '1 2 3 4 5 6 7 8'
    boeing 'RZE 3 1 3 3' '(9I2) (9I2) (9F3.0)' '1 4' '3 1 2' '1 2 3'
    boeing 'ire 3 1 3 2' '(9I2) (9I2) (9I3)' '1 3 4' '3 1 2' ' -1  2'
    boeing 'pse 9 2 9 0' '(9I2) (9I1)' '1 8 10' 987654312
    seed 'Title' 'rhsrd CASE 1 r 2 2 4' '(3E10.1)' '1. 2. 3.' '4.'
    seed 'Title' 'rhsrs CASE c 3 1 1' '(5I5) (5I5) (-1P2F5.1)' '1;2' 3 '  1.0  2.0'
    seed 'Title' 'slnr  CASE i 2 1 2' '(BN,SP,2I4.2:)' '  +1  -2'
}

# binary BYTES NUMBER...: each as a big-endian word.
binary() {
    count=$((count + 1)) width=$1
    shift
    for number; do
        for byte in $(seq $((width - 1)) -1 0); do
            printf '%b' "\\0$(printf %o $((number >> 8 * byte & 255)))"
        done
    done >"$folder/$count"
}

petsc_seeds() {
    matrix=1211216 vector=1211214 one=1072693248 wide_one=4607182418800017408
    binary 4 $matrix 2 2 3 2 1 1 0 1 $one 0 $one 0 $one 0 $vector 2 $one 0 0 0
    gzip -nc "$folder/1" >"$folder/gzip"
    binary 8 $vector 2 $wide_one 0 $matrix 2 3 1 0 1 2 $wide_one $matrix
    binary 4 $matrix 2 1 -1 1065353216 0 $vector 2 0 0 1211218
    binary 8 $vector 1 $wide_one 0 $vector 1 0 $wide_one
}

hypre_seeds() {
    seed '0 -1 0 -1' '0 1 0 1' '0 0 2.5e+00' '0 2 -1.0' '1 1 4.0' '2 2 2 2' '2 2 7.0' '2 2 1e308'
    gzip -nc "$folder/1" >"$folder/gzip"
    seed '1 2 1 2000000000\r' '% note' '2 7 1.5 , -2\r' '1 1 0 , 1\r'
    seed '1 2' '1 5.0' '2 6.0' '3 2' '3 3' '3 7.0'
    seed '3 ' '0 2 ' '0 5' '1 6' '3 ' '2 3 ' '2 7'
    seed 'x,y,z' '1,2.5,3' '"4", "5", "-6",' '7;8;9d0 # note'
}

options_seeds() {
    seed 'method=cg precond=jacobi, rtol = 1d-10  name="Inner loop"'
    seed 'backend=CPU atol=1e-300 maxit=1e3 minit=2 dxtol=.5 divtol=1e4 norm=max relative_to=r0'
    seed 'reuse=keep restart=50 modified=0.9 fill=3 trisolve=flags hierarchy=double block=3'
    seed 'nullspace=constant stored=upper guess=zero base=1 log=calls device=0 gpu_aware=no'
    seed "check=never debug=on max_blocks=2 name='p'\\0000p.rtol=1e-6 log=summary q.name=a\"b"
}

case $target in
matrix_market) matrix_market_seeds ;;
boeing) boeing_seeds ;;
petsc) petsc_seeds ;;
hypre) hypre_seeds ;;
options) options_seeds ;;
*) exit 2 ;;
esac
