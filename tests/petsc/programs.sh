# shellcheck shell=sh
# PETSc's own tutorial programs, unchanged. KRILL_TEST_PETSC_SOURCE names PETSc's src folder, and
# by default it is Debian's copy for the version that the plug-in was built with.
version=$(printf '#include <petscversion.h>\nPETSC_VERSION_MAJOR PETSC_VERSION_MINOR\n' |
    eval "$CC -E -P $PETSC_FLAGS -" 2>/dev/null | tail -n 1 | tr ' ' .)
programs=${KRILL_TEST_PETSC_SOURCE:-/usr/share/petsc/$version/share/petsc/examples/src}

# compile PROGRAM: such as ksp/ex2 or snes/ex5f, into a file with - for the /.
compile() {
    case $1 in
    ksp/*) source=$programs/ksp/ksp/tutorials/${1#*/} ;;
    *) source=$programs/${1%/*}/tutorials/${1#*/} ;;
    esac
    compiled=./${1%/*}-${1#*/}
    if [ -x "$compiled" ]; then return; fi
    if [ -f "$source.c" ]; then
        eval "$CC -O2 -w \"\$source.c\" $PETSC_FLAGS $MPI_C -lm -o $compiled"
    else
        eval "$FC -O2 -w -ffree-line-length-none \"\$source.F90\" $PETSC_FLAGS $MPI_FORTRAN -o $compiled"
    fi
}
