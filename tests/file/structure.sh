#!/bin/sh
# krill-solve on the files of other libraries, and with what is known of the unknowns.
# shellcheck source=tests/file/tap.sh
. "$(dirname "$0")/tap.sh"
# shellcheck source=tests/file/solving.sh
. "$tests/solving.sh"

printf '%s\n' '0 1 0 1' '0 0 2.0' '0 1 -1.0' '1 1 2.0' '1 0 -1.0' '1 2 -1.0' >A.00000
printf '%s\n' '2 2 2 2' '2 2 2.0' '2 1 -1.0' >A.00001
printf '%s\n' '1 2' '1 0.0' '2 0.0' >rhs.00000
printf '%s\n' '3 3' '3 4.0' | gzip >rhs.00001.gz
check "hypre's parts are one matrix and one vector" finds '1 2 3' A --rhs rhs
check 'no output overwrites a part' refuses 'would overwrite an input' A -o A.00001
check 'nor a gzipped one' refuses 'would overwrite an input' A --rhs rhs.00000 --history rhs.00001.gz

# tridiag(-1, 2, -1) with 4 rows, as PETSc saves SBAIJ with blocks of 2.
file half.mtx 'coordinate real general' '4 4 9' '1 1 2' '1 2 -1' '2 1 -1' '2 2 2' '2 3 -1' \
    '3 3 2' '3 4 -1' '4 3 -1' '4 4 2'
check '--mirror refuses an entry below the diagonal' refuses 'has the entry (2, 1)' half.mtx --mirror
echo '-matload_block_size 2' >half.mtx.info
check "--mirror completes the blocks that PETSc's side file gives" \
    finds '2 3 3 2' half.mtx --mirror --rhs ones
hints_at_mirror() {
    exits 0 krill-solve half.mtx && grep -q 'upper triangular.*--mirror' err &&
        exits 0 krill-solve t.mtx && test ! -s err
}
check 'an upper triangle gets a hint, and a whole matrix none' hints_at_mirror
check 'no output overwrites the side file' refuses 'would overwrite an input' half.mtx -o half.mtx.info

iterations() {
    exits 0 krill-solve "$@" && sed -n 's/^iterations *//p' out
}

# like COUNT ARGUMENT...
like() {
    wanted=$1
    shift
    test "$(iterations "$@")" = "$wanted"
}

exits 0 tests/file/simulation s elasticity:8 double real placed 'backend=cpu precond=amg block=3'
awk 'NR > 2 { printf "%s%s", $1, (NR - 2) % 3 ? "," : "\n" }' s_xyz.mtx >xyz.csv
tail -n +3 s_xyz.mtx >flat.txt
awk -F, '{ print 1, 0, 0, -$2, 0, $3; print 0, 1, 0, $1, -$3, 0; print 0, 0, 1, 0, $2, -$1 }' \
    xyz.csv >modes.txt
awk '{ print NR, 1; print NR, 2; print NR, 3 }' xyz.csv >nodes.txt
set -- s.mtx --rhs ones precond=amg backend=cpu
without=$(iterations "$@" block=3) with=$(iterations "$@" --coordinates xyz.csv)
check '--coordinates saves iterations, and implies the block' test "$with" -lt "$without"
check 'they may have a column for each node' like "$with" "$@" --coordinates s_xyz.mtx
check 'or be one column, with the block' like "$with" "$@" --coordinates flat.txt block=3
check '--nodes goes with them' like "$with" "$@" --coordinates xyz.csv --nodes nodes.txt
check '--near-null serves as well' \
    test "$(iterations "$@" --near-null modes.txt block=3)" -le $((with + 1))
check 'one column needs the block' refuses 'or one column with block=2' "$@" --coordinates flat.txt
sed 1d xyz.csv >fewer.csv
check 'too few nodes are refused' refuses '511 nodes, which do not divide' "$@" --coordinates fewer.csv
sed '5s/^[^,]*/nan/' xyz.csv >nan.csv
check 'a bad node is counted from 1' refuses 'x coordinate of node 5 ' "$@" --coordinates nan.csv
check 'short vectors are refused' refuses 'needs columns of 1536' "$@" --near-null xyz.csv
check 'both together are refused' refuses 'not both' "$@" --near-null modes.txt --coordinates xyz.csv
check 'no output overwrites them' refuses 'would overwrite' "$@" --coordinates xyz.csv -o xyz.csv

replays_gzipped() {
    gzip s.* s_*.mtx && exits 0 krill-solve --replay s -o x.mtx && cmp x.mtx solved.mtx
}
check 'a gzipped set gives the same bits' replays_gzipped
check 'no output overwrites a gzipped member' refuses 'would overwrite' --replay s -o s_b.mtx.gz
head -c 40 s.options.gz >cut.options.gz
check 'a cut options file is refused' refuses 'truncated or corrupt' --replay cut

# The options are those that version 0.1.0 wrote.
printf '%s\n' '# Krill system, format 1' '# version: 0.1.0' '# backend: cpu' '# precision: double' \
    '# files: .mtx _b.mtx _x.mtx' method=auto precond=amg atol=0 maxit=10000 minit=0 dxtol=0 \
    divtol=0 norm=2 relative_to=b reuse=auto restart=30 modified=0 fill=1e+01 trisolve=auto \
    hierarchy=auto nullspace=none guess=x 'name="old"' log=none gpu_aware=auto check=auto \
    debug=off max_blocks=0 >t.options
cp b.mtx t_b.mtx && cp b.mtx t_x.mtx
check 'a set of the first release replays' finds '1 2 3' --replay t

printf '%s\n' 3 3 >null.txt
printf '%s\n' 3 -1 >uneven.txt
check '--null-space gives null vectors' finds '1 -1' closed.mtx --null-space null.txt --rhs uneven.txt

splits() {
    finds '1 2 3' t.mtx --rhs b.mtx log=summary "$@" && grep -q 'field 2: 1 rows' err
}
printf '%s\n' 1 2 1 >fields.txt
file schur.mtx 'coordinate real general' '1 1 1' '1 1 1'
check '--fields takes a file' splits --fields fields.txt
check 'or the sizes' splits --fields 2,1
check '--schur goes with it' splits --fields fields.txt --schur schur.mtx
for sizes in 1,1 2,2 3,1; do
    check "the sizes $sizes are refused" refuses "do not add up to the matrix's 3" t.mtx --fields $sizes
done
check 'an empty field is refused' refuses 'each from 1' t.mtx --fields 2,,1

finish
