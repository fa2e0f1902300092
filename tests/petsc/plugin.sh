#!/bin/sh
# Runs tests/petsc/plugin with the plug-in, on 1 and 3 ranks.
here=$(cd -- "$(dirname -- "$0")" && pwd)
# shellcheck source=tests/petsc/loading.sh
. "$here/loading.sh"
KRILL_TEST_RANKS=${KRILL_TEST_RANKS:-1 3} exec "$here/../mpi/ranks.sh" tests/petsc/plugin
