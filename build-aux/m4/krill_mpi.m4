# KRILL_MPI
# Decides whether to build the MPI libraries: conditionals MPI and MPI_FORTRAN. Substitutes
# MPI_CFLAGS, MPI_LIBS, MPI_FCFLAGS, MPI_FCLIBS, MPIEXEC and MPI_GPU_CPPFLAGS. The wrappers are only
# asked for their flags, so that one compiler builds everything and libkrill links no MPI.
AC_DEFUN([KRILL_MPI], [
AC_ARG_WITH([mpi],
            [AS_HELP_STRING([--with-mpi@<:@=PREFIX@:>@], [the MPI libraries @<:@if MPI is found@:>@])],
            [], [with_mpi=auto])
AC_ARG_VAR([MPICC], [MPI's wrapper of the C compiler])
AC_ARG_VAR([MPIFC], [MPI's wrapper of the Fortran compiler])
AC_ARG_VAR([MPIEXEC], [the command that starts MPI programs, for the tests])
AC_ARG_VAR([MPI_CFLAGS], [C flags for MPI, in place of those of MPICC])
AC_ARG_VAR([MPI_LIBS], [C libraries for MPI, in place of those of MPICC])
AC_ARG_VAR([MPI_FCFLAGS], [Fortran flags for MPI, in place of those of MPIFC])
AC_ARG_VAR([MPI_FCLIBS], [Fortran libraries for MPI, in place of those of MPIFC])

krill_mpi_path=$PATH
AS_CASE([$with_mpi],
        [auto], [AS_IF([test -n "$MPICC$MPI_LIBS"], [with_mpi=yes])],
        [yes | no], [],
        [krill_mpi_path=$with_mpi/bin with_mpi=yes])

krill_mpi_problem=disabled
AS_IF([test $with_mpi != no], [_KRILL_MPI_C])
AS_IF([test -z "$krill_mpi_problem"], [krill_mpi_summary=${MPICC:-$CC}],
      [test $with_mpi = yes], [AC_MSG_ERROR([$krill_mpi_problem])],
      [krill_mpi_summary="none ($krill_mpi_problem)"])

krill_mpi_fortran_problem=${krill_mpi_problem:+no MPI}
AS_IF([test -n "$krill_fortran_problem"], [krill_mpi_fortran_problem="no Fortran"],
      [test -z "$krill_mpi_problem"], [_KRILL_MPI_FORTRAN])
AS_IF([test -z "$krill_mpi_fortran_problem"], [krill_mpi_fortran_summary=${MPIFC:-$FC}],
      [krill_mpi_fortran_summary="none ($krill_mpi_fortran_problem)"])

AS_CASE([$krill_gpu], [cuda], [MPI_GPU_CPPFLAGS=-DKRILL_FOR_NVIDIA],
        [hip], [MPI_GPU_CPPFLAGS=-DKRILL_FOR_AMD])
AC_SUBST([MPI_GPU_CPPFLAGS])
AM_CONDITIONAL([MPI], [test -z "$krill_mpi_problem"])
AM_CONDITIONAL([MPI_FORTRAN], [test -z "$krill_mpi_fortran_problem"])
])

# _KRILL_MPI_FLAGS(WRAPPER, FLAGS, LIBS, INCLUDE)
# Unless one of them is set, fills the two variables from what the wrapper would run. INCLUDE is the
# flag for a folder of headers. A compiler that knows MPI by itself needs neither.
AC_DEFUN([_KRILL_MPI_FLAGS], [
AS_IF([test -n "$$1" && test -z "$$2$$3"], [
    for krill_word in `$$1 -show 2>/dev/null | tr -d '"'`; do
        AS_CASE([$krill_word],
                [-I*], [$2="${$2:+$$2 }$4${krill_word@%:@-I}"],
                [-D*], [$2="${$2:+$$2 }$krill_word"],
                [-L* | -l* | -Wl,* | -pthread], [$3="${$3:+$$3 }$krill_word"])
    done
])
])

# Sets krill_mpi_problem, or empties it.
AC_DEFUN([_KRILL_MPI_C], [
AC_PATH_PROGS([MPICC], [mpicc], [], [$krill_mpi_path])
AC_PATH_PROGS([MPIEXEC], [mpiexec mpirun], [], [$krill_mpi_path])
_KRILL_MPI_FLAGS([MPICC], [MPI_CFLAGS], [MPI_LIBS], [-isystem])
AC_MSG_CHECKING([for MPI 3])
krill_saved_flags=$CFLAGS krill_saved_libs=$LIBS
CFLAGS="$CFLAGS $MPI_CFLAGS" LIBS="$MPI_LIBS $LIBS"
AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <mpi.h>]], [[
    MPI_Comm node;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);]])],
    [AC_MSG_RESULT([yes]); krill_mpi_problem=],
    [AC_MSG_RESULT([no])
     krill_mpi_problem="no MPI found that $CC can link; on Debian: apt-get install libopenmpi-dev"])
CFLAGS=$krill_saved_flags LIBS=$krill_saved_libs
])

# Sets krill_mpi_fortran_problem if FC cannot use MPI's module.
AC_DEFUN([_KRILL_MPI_FORTRAN], [
AC_PATH_PROGS([MPIFC], [mpifort mpif90], [], [$krill_mpi_path])
_KRILL_MPI_FLAGS([MPIFC], [MPI_FCFLAGS], [MPI_FCLIBS], [-I])
AC_LANG_PUSH([Fortran])
AC_MSG_CHECKING([whether $FC can use mpi_f08])
krill_saved_flags=$FCFLAGS krill_saved_libs=$LIBS
FCFLAGS="$FCFLAGS $MPI_FCFLAGS" LIBS="$MPI_FCLIBS $LIBS"
AC_LINK_IFELSE([[
program probe
  use mpi_f08
  call MPI_Init()
end program]],
    [AC_MSG_RESULT([yes])],
    [AC_MSG_RESULT([no])
     krill_mpi_fortran_problem="$FC cannot use this MPI's mpi_f08, see config.log"])
FCFLAGS=$krill_saved_flags LIBS=$krill_saved_libs
AC_LANG_POP([Fortran])
])
