# KRILL_PETSC
# Decides whether to build the PETSc plug-in: conditional PETSC. Substitutes PETSC_CFLAGS and
# PETSC_LIBS. Comes after KRILL_MPI, since PETSc's headers refuse any MPI but their own.
AC_DEFUN([KRILL_PETSC], [
AC_ARG_WITH([petsc],
            [AS_HELP_STRING([--with-petsc@<:@=PREFIX@:>@],
                            [the PETSc plug-in @<:@if PETSc is found@:>@])],
            [], [with_petsc=auto])
AC_ARG_VAR([PETSC_DIR], [PETSc's folder, if pkg-config does not know it])
AC_ARG_VAR([PETSC_ARCH], [the build within PETSC_DIR, for a PETSc that is not installed])
AC_ARG_VAR([PETSC_CFLAGS], [C flags for PETSc, in place of pkg-config's])
AC_ARG_VAR([PETSC_LIBS], [libraries for PETSc, in place of pkg-config's])

krill_petsc_folder=${PETSC_DIR:+$PETSC_DIR/$PETSC_ARCH}
AS_CASE([$with_petsc],
        [auto], [AS_IF([test -n "$PETSC_LIBS"], [with_petsc=yes])],
        [yes | no], [],
        [krill_petsc_folder=$with_petsc with_petsc=yes])

AS_IF([test $with_petsc = no], [krill_petsc_problem=disabled],
      [test -n "$krill_mpi_problem"], [krill_petsc_problem="the PETSc plug-in needs MPI"],
      [test "$enable_shared" = no], [krill_petsc_problem="the PETSc plug-in needs shared libraries"],
      [_KRILL_FIND_PETSC])
AS_IF([test -z "$krill_petsc_problem"], [krill_petsc_summary=$PETSC_LIBS],
      [test $with_petsc = yes], [AC_MSG_ERROR([$krill_petsc_problem])],
      [krill_petsc_summary="none ($krill_petsc_problem)"])
AM_CONDITIONAL([PETSC], [test -z "$krill_petsc_problem"])
])

# Sets krill_petsc_problem, or empties it.
AC_DEFUN([_KRILL_FIND_PETSC], [
AC_MSG_CHECKING([for PETSc])
krill_package=${krill_petsc_folder:+$krill_petsc_folder/lib/pkgconfig/}PETSc${krill_petsc_folder:+.pc}
AS_IF([test -z "$PETSC_LIBS" && PETSC_LIBS=`pkg-config --libs "$krill_package" 2>/dev/null`], [
    PETSC_LIBS="$PETSC_LIBS -Wl,-rpath,`pkg-config --variable=libdir "$krill_package"`"
    PETSC_CFLAGS=`pkg-config --cflags-only-I "$krill_package" | sed 's/^-I/-isystem/; s/ -I/ -isystem/g'`
])
krill_petsc_problem="no PETSc found by pkg-config, PETSC_DIR or --with-petsc; on Debian: apt-get install petsc-dev pkgconf"
AS_IF([test -n "$PETSC_LIBS"], [
    krill_saved_flags=$CFLAGS krill_saved_libs=$LIBS
    CFLAGS="$CFLAGS $PETSC_CFLAGS $MPI_CFLAGS" LIBS="$PETSC_LIBS $MPI_LIBS $LIBS"
    AC_LINK_IFELSE([AC_LANG_PROGRAM([[
#include <petsc/private/kspimpl.h>
#if PETSC_VERSION_LT(3, 18, 0) || defined PETSC_HAVE_MPIUNI || !defined PETSC_USE_SHARED_LIBRARIES
#error PETSc is too old, or lacks MPI or shared libraries
#elif !defined PETSC_USE_REAL_DOUBLE && !defined PETSC_USE_REAL_SINGLE
#error PETSc has neither single nor double precision
#endif]], [[return PCRegister("", NULL);]])],
        [krill_petsc_problem=],
        [krill_petsc_problem="PETSc must be 3.18 or later, shared, in single or double precision, and built with the MPI of MPICC; see config.log"])
    CFLAGS=$krill_saved_flags LIBS=$krill_saved_libs
])
AS_IF([test -z "$krill_petsc_problem"], [AC_MSG_RESULT([$PETSC_LIBS])], [AC_MSG_RESULT([no])])
])
