#!/bin/sh
# The C examples check their own answers.
# shellcheck source=tests/file/tap.sh
. "$(dirname "$0")/tap.sh"

check 'the CG example finds its solution' exits 0 examples/cg
check 'the BiCGStab example finds its solution' exits 0 examples/bicgstab
check 'the solver built from kernels finds its solution' exits 0 examples/blocks
finish
