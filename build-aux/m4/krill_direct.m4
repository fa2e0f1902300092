# KRILL_DIRECT
# Decides whether to build the direct solver: conditional DIRECT. Substitutes MUMPS_CFLAGS and
# MUMPS_LIBS, which cover METIS too.
AC_DEFUN([KRILL_DIRECT], [
AC_ARG_WITH([mumps],
            [AS_HELP_STRING([--with-mumps@<:@=PREFIX@:>@],
                            [the direct solver @<:@if sequential MUMPS and METIS are found@:>@])],
            [], [with_mumps=auto])
AC_ARG_VAR([MUMPS_CFLAGS], [C flags for the headers of MUMPS and METIS])
AC_ARG_VAR([MUMPS_LIBS], [sequential dmumps and zmumps, METIS, and all that they need])

krill_mumps_folder=
AS_CASE([$with_mumps],
        [auto], [AS_IF([test -n "$MUMPS_LIBS"], [with_mumps=yes])],
        [yes | no], [],
        [MUMPS_CFLAGS=${MUMPS_CFLAGS:--isystem $with_mumps/include}
         krill_mumps_folder="-L$with_mumps/lib -Wl,-rpath,$with_mumps/lib " with_mumps=yes])

krill_direct_problem=disabled
AS_IF([test $with_mumps != no], [_KRILL_FIND_MUMPS])
AS_IF([test -z "$krill_direct_problem"], [krill_direct_summary=$MUMPS_LIBS],
      [test $with_mumps = yes], [AC_MSG_ERROR([$krill_direct_problem])],
      [krill_direct_summary="none ($krill_direct_problem)"])
AM_CONDITIONAL([DIRECT], [test -z "$krill_direct_problem"])
AC_SEARCH_LIBS([dladdr], [dl])
])

# Debian and conda-forge give the sequential build a suffix. Without one, only that build has a
# libmpiseq.
AC_DEFUN([_KRILL_FIND_MUMPS], [
AC_MSG_CHECKING([for sequential MUMPS and METIS])
krill_saved_cppflags=$CPPFLAGS krill_saved_libs=$LIBS
CPPFLAGS="$CPPFLAGS $MUMPS_CFLAGS"
krill_direct_problem="sequential MUMPS 5.1 or later, or METIS, is missing; on Debian: apt-get install libmumps-seq-dev libmetis-dev libopenblas-dev"
for krill_libs in \
    "${MUMPS_LIBS:-$krill_mumps_folder-ldmumps_seq -lzmumps_seq -lmetis}" \
    "${MUMPS_LIBS:-$krill_mumps_folder-ldmumps -lzmumps -lmumps_common -lpord -lmpiseq -lmetis}"; do
    LIBS="$krill_libs $krill_saved_libs"
    AC_LINK_IFELSE([AC_LANG_PROGRAM([[
#include <dmumps_c.h>
#include <metis.h>
#include <zmumps_c.h>]], [[
static DMUMPS_STRUC_C real = {.nnz = 0};
static ZMUMPS_STRUC_C complex;
static idx_t options[METIS_NOPTIONS];
dmumps_c(&real);
zmumps_c(&complex);
return METIS_SetDefaultOptions(options);]])],
                   [MUMPS_LIBS=$krill_libs krill_direct_problem=; break])
done
CPPFLAGS=$krill_saved_cppflags LIBS=$krill_saved_libs
AS_IF([test -z "$krill_direct_problem"], [AC_MSG_RESULT([$MUMPS_LIBS])], [AC_MSG_RESULT([no])])
])
