# shellcheck shell=sh
# Gives PETSc programs the plug-in of this build, or skips the test if there is none.
if [ -z "${PETSC_FLAGS-}" ] || [ -z "${MPIEXEC-}" ]; then
    echo "1..0 # SKIP this build has no PETSc plug-in"
    exit 0
fi
unset KRILL_OPTIONS
# PETSc and MPI leave memory of their own behind.
export ASAN_OPTIONS="${ASAN_OPTIONS:+$ASAN_OPTIONS:}detect_leaks=0"
export PETSC_OPTIONS="-dll_append ${top_builddir:-$PWD}/.libs/libkrill_petsc.so -options_left 0"
