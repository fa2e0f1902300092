#!/bin/sh
# krill-solve, as a user runs it.
# shellcheck source=tests/file/tap.sh
. "$(dirname "$0")/tap.sh"
# shellcheck source=tests/file/solving.sh
. "$tests/solving.sh"

file ib.mtx 'coordinate complex general' '1 3 1' '1 3 0 4'
file z.mtx 'coordinate complex general' '2 2 2' '1 1 0 1' '2 2 2 0'
file wide.mtx 'coordinate real general' '2 3 2' '1 1 3e200' '2 3 4e200'
file vast.mtx 'coordinate real general' '2000000000 2000000000 1' '7 7 -2'
file bad.mtx 'coordinate real general' '2 2 1' '0 1 1'
gzip -c t.mtx >packed

check 'b is A times ones by default' finds '1 1 1' t.mtx
check '--rhs ones is a vector of ones' finds '1.5 2 1.5' t.mtx --rhs ones
check '--rhs reads b' finds '1 2 3' --rhs=b.mtx t.mtx
check 'a complex b makes a complex solve' finds '0 1 0 2 0 3' t.mtx --rhs ib.mtx
check 'a complex matrix takes a real b' finds '0 -1 0.5 0' z.mtx --rhs ones
check 'gzip comes from standard input' finds '1 2 3' - --rhs b.mtx <packed
cp t.mtx dt=0.1.mtx
check 'a file may have = in its name' finds '1 1 1' rtol=1e-9 dt=0.1.mtx
check 'a flag may be cut short' finds '1 2 3' t.mtx --rh b.mtx
cp t.mtx ./-t.mtx
check 'no flag follows --' prints 0 '^converged  *true' -- -t.mtx rtol=1e-9
takes_attached_name() {
    exits 0 krill-solve t.mtx -o=attached.mtx && holds attached.mtx '1 1 1'
}
check '-o takes its file after =' takes_attached_name
check 'a model problem takes --rhs' finds 0.1666667 poisson7:1 --rhs ones
file one.mtx 'array complex general' '1 1' '6 12'
check 'a model problem takes a complex b' finds '1 2' poisson7:1 --rhs one.mtx

printf '%s\n' b 0 0 4 >b.csv
check 'b may be a plain column' finds '1 2 3' t.mtx --rhs b.csv
printf '%s\n' title '7 1 1 1 4' 'RSA 3 3 5 0' '(4I2) (5I1) (5F3.0) (6F3.0)' 'FGX 2 0' ' 1 3 5 6' \
    12233 ' 2.-1. 2.-1. 2.' ' 0. 0. 4. 4. 0. 0.' ' 1. 2. 3. 0. 0. 0.' ' 1. 2. 3. 3. 2. 2.' >t.rsa
gzip -c t.rsa >packed.rsa
mentions_own() {
    finds '1 1 1' t.rsa && grep -q -e '--rhs own' err
}
check 'a Harwell-Boeing file is solved for A times ones, with a hint' mentions_own
takes_first() {
    finds '1 2 3' - --rhs own <packed.rsa && grep -q 'has 2 right-hand sides' err
}
check '--rhs own takes its first right-hand side, and says so' takes_first
check '--column takes another' finds '3 2 1' t.rsa --rhs own --column 2
check 'x is compared with its solution' prints 0 '^error  *0.333$' t.rsa --rhs own --column=2
check '--guess own takes its guess' prints 0 '^iterations  *0$' t.rsa --rhs own --guess own
check 'such a file gives b to another matrix' finds '1 2 3' t.mtx --rhs t.rsa
check '--column chooses from any matrix' finds '0 1 0' t.mtx --rhs t.mtx --column 2
check 'refuses a column past the last' refuses 'has only 2' t.rsa --rhs own --column 3
check 'refuses column 0' refuses 'whole number from 1' t.rsa --rhs own --column 0
check 'refuses a column of nothing' refuses 'needs a file to choose' t.rsa --column 1
check 'refuses vectors that a file lacks' refuses 'comes with no guess' t.mtx --guess own

restarts() {
    exits 0 krill-solve diffusion7:8 -o first.mtx &&
        prints 0 '"iterations": 0,' diffusion7:8 --guess first.mtx -o second.mtx --json &&
        cmp first.mtx second.mtx
}
check 'a written solution reads back exactly as the guess' restarts

prints_x() {
    exits 0 krill-solve t.mtx -o - && holds out '1 1 1' && grep -q converged err
}
check '-o - prints x alone to standard output' prints_x

follows_report() {
    prints 0 '^reason  *converged' t.mtx -o /dev/stdout && sed -n '/^%%/,$p' out >x.mtx &&
        holds x.mtx '1 1 1'
}
check '-o /dev/stdout adds to redirected output' follows_report

number='[0-9][-+.e0-9]*'
check '--json has every field' prints 0 '^{"matrix": "t.mtx", "rows": 3, "cols": 3, "entries": 7, '\
'"complex": false, "backend": "cpu", "method": "bicgstab", "precond": "none", "converged": true, '\
'"reason": "converged", "iterations": [1-3], "residual": '"$number"', '\
'"scaled_residual": '"$number"', "setup_seconds": '"$number"', "solve_seconds": '"$number"'}$' \
    t.mtx --json backend=cpu 'METHOD=BiCGStab, precond' = none
file flux.mtx 'array real general' '2 1' 7 -1
check 'the null part of b is reported' prints 0 '^removed  *0.6$' \
    closed.mtx --rhs flux.mtx nullspace=constant
check 'not converging is status 1' prints 1 '"converged": false, "reason": "max_iterations"' \
    convection7:8 maxit=1 --json
odd=$(printf 'a"\\\n\377\303\251')
cp t.mtx "$odd"
check 'any file name is a JSON string' prints 0 \
    "\"a.u0022.u005c.u000a.ufffd$(printf '\303\251')\"," "$odd" --info --json

cp t.mtx 12
check 'a name like a number and a message are JSON strings' prints 1 \
    '^{"matrix": "12", .*"message": "[^"][^"]*"}$' 12 --json maxit=0

keeps_old_x() {
    cp b.mtx x.mtx &&
        prints 1 '"non_finite".*"residual": null' t.mtx --rhs nan.mtx -o x.mtx --json &&
        cmp b.mtx x.mtx
}
check 'a NaN in b gives null in JSON and leaves the output alone' keeps_old_x

check '--info describes a rectangle without overflow' prints 0 '^frobenius  *5e+200$' wide.mtx --info
check '--info needs no memory for empty rows' prints 0 \
    '"rows": 2000000000, "cols": 2000000000, "entries": 1, .*"frobenius": 2}' vast.mtx --info --json
check '--info describes a model problem' prints 0 '"rows": 8, "cols": 8, "entries": 32,' \
    poisson7:2 --info --json
check '--help gives the usage' prints 0 '^usage: krill-solve MATRIX' --help
check '--version gives the version' prints 0 '^krill-solve [0-9]*\.[0-9]*\.[0-9]*$' --version

ln -s b.mtx alias
check 'refuses no arguments' refuses usage
check 'refuses an unknown flag' refuses 'unknown flag --fast' t.mtx --fast
check 'refuses a flag without its file' refuses '--rhs needs a file' t.mtx --rhs --json
check 'refuses a last flag without its value' refuses '--column needs a number' t.mtx --column
check 'refuses a value for a switch' refuses '--json takes no value' t.mtx --json=yes
check 'refuses an unknown letter' refuses 'unknown flag -r;' t.mtx -rhs b.mtx
check 'refuses an ambiguous prefix' refuses 'unknown flag --co;' t.mtx --co
check 'refuses a flag given twice' refuses '-o is given twice' t.mtx -o x.mtx -o y.mtx
check 'refuses a second matrix' refuses "unexpected 'b.mtx'" t.mtx b.mtx
check 'refuses a bad option before it reads' refuses 'fastest' absent.mtx method=fastest
check 'refuses the option base' refuses "'base' does not apply" t.mtx 'rtol=1e-3,BASE = 0'
check 'refuses the option stored' refuses "'stored' does not apply" t.mtx stored=upper
check 'takes base= inside a quoted value' finds '1 1 1' t.mtx 'name="a base=0"'
check 'refuses a missing file' refuses 'absent.mtx: cannot open' absent.mtx -o x.mtx
check 'refuses a malformed file' refuses 'bad.mtx: line 3' bad.mtx -o x.mtx --json
check 'refuses an unknown model problem' refuses 'neither a file nor a model' heat:4
check 'refuses a model problem that is too large' refuses '32-bit' cloud:9999
check 'refuses to solve a rectangle' refuses '2 by 3' wide.mtx -o x.mtx
check 'refuses to solve billions of empty rows' refuses 'singular' vast.mtx
check 'refuses a b of the wrong length' refuses 'b.mtx is 3 by 1.* 2 elements' z.mtx --rhs b.mtx
check 'refuses a matrix as the guess' refuses 't.mtx is 3 by 3' t.mtx --guess t.mtx
check 'numbers rows as the file does' refuses 'row 2 ' hole.mtx precond=jacobi -o x.mtx
check 'refuses to overwrite the matrix' refuses 'overwrite an input' t.mtx -o ./t.mtx
check 'refuses to overwrite b through a link' refuses 'overwrite an input' t.mtx --rhs b.mtx -o alias
# shellcheck disable=SC2094 # Reading and writing one file is the mistake under test.
check 'refuses to overwrite standard input' refuses 'overwrite an input' - -o t.mtx <t.mtx
check 'refuses a missing folder before it solves' refuses 'absent/x: cannot create' t.mtx -o absent/x
check 'refuses standard input twice' refuses 'only one file' - --rhs - <t.mtx
check 'refuses x and JSON in one stream' refuses 'both need' t.mtx -o - --json
check 'refuses --info with -o' refuses 'solves nothing' t.mtx --info -o x.mtx

prints_to_full_disk() {
    "$build/krill-solve" "$@" >/dev/full 2>err
    test $? = 2 && grep -q 'standard output.*No space left' err
}
reports_full_disk() {
    exits 2 krill-solve t.mtx -o /dev/full && grep -q '/dev/full: cannot write: No space' err &&
        prints_to_full_disk --help && prints_to_full_disk t.mtx --info &&
        prints_to_full_disk t.mtx --json -o x.mtx && prints_to_full_disk t.mtx --history h.csv &&
        prints_to_full_disk t.mtx --history - -o new.mtx && prints_to_full_disk t.mtx -o -
}
if test -c /dev/full; then
    check 'a full disk is reported' reports_full_disk
else
    skip 'a full disk is reported' 'there is no /dev/full'
fi
finish
