#!/bin/sh
# The examples build outside the source tree with pkg-config, and get their answers.
# shellcheck source=tests/compatibility/installed.sh
. "$(dirname -- "$0")/installed.sh"

for example in "$top"/examples/*.c "$top"/examples/*.f90 "$top"/examples/*.f "$top"/mpi/*.f90; do
    grep -qiE '^ *(program |int main\()' "$example" || continue
    check_program "${example#"$top"/} runs" "$example"
done
finish
