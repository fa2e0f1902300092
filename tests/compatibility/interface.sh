#!/bin/sh
# Programs that use the whole public interface still build and get their answers. They only grow:
# a change that needs a line of them altered breaks the programs of users too.
# shellcheck source=tests/compatibility/installed.sh
. "$(dirname -- "$0")/installed.sh"

for name in layout options solver kernels ranks; do
    check_program "the C interface: $name" "$here/$name.c" -std=c11 -Wall -Wextra -Werror
done
for name in solver kernels ranks; do
    check_program "the Fortran interface: $name" "$here/$name.f90" "$here/expectations.f90"
done
finish
