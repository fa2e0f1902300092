# KRILL_ADD_FLAGS(VARIABLE, FLAGS)
# Appends to VARIABLE each of FLAGS that the current language's compiler takes without complaint.
AC_DEFUN([KRILL_ADD_FLAGS], [
krill_saved_flags=$[]_AC_LANG_PREFIX[]FLAGS
for krill_flag in $2; do
    AC_MSG_CHECKING([whether $[]_AC_CC accepts $krill_flag])
    _AC_LANG_PREFIX[]FLAGS="$krill_saved_flags -Werror $krill_flag"
    AC_COMPILE_IFELSE([AC_LANG_CASE([C], [AC_LANG_SOURCE([int main(void) { return 0; }])],
                                    [AC_LANG_PROGRAM()])],
                      [AC_MSG_RESULT([yes]); $1="${$1:+$$1 }$krill_flag"],
                      [AC_MSG_RESULT([no])])
done
_AC_LANG_PREFIX[]FLAGS=$krill_saved_flags
])

# KRILL_C
# Checks what the C code needs. Substitutes KRILL_CFLAGS, WARN_CFLAGS, OPENMP_CFLAGS and LIBS.
AC_DEFUN([KRILL_C], [
# With no contraction, results do not depend on whether the processor has FMA. Every call masks the
# traps, and GCC vectorizes a loop with conditions only if it knows that, and one with square roots
# only if they need not set errno.
KRILL_ADD_FLAGS([KRILL_CFLAGS], [-std=c11 -ffp-contract=off -fno-trapping-math -fno-math-errno \
    -fvisibility=hidden])
KRILL_ADD_FLAGS([WARN_CFLAGS], [-Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes \
    -Wmissing-prototypes -Wold-style-definition -Wvla -Wformat=2 -Wundef -Wpointer-arith \
    -Wwrite-strings -Wduplicated-cond -Wlogical-op])
AS_IF([test "$enable_werror" = yes], [WARN_CFLAGS="$WARN_CFLAGS -Werror"])
AC_SUBST([KRILL_CFLAGS])
AC_SUBST([WARN_CFLAGS])

AS_CASE([" $CFLAGS "], [*" -ffast-math "* | *" -Ofast "* | *" -ffinite-math-only "*],
        [AC_MSG_ERROR([fast math in CFLAGS would remove Krill's checks for NaN and overflow])])

AC_OPENMP
AS_IF([test "$enable_openmp" = no], [AC_MSG_ERROR([the CPU back end needs OpenMP])],
      [test "$ac_cv_prog_c_openmp" = unsupported],
      [AC_MSG_ERROR([$CC has no OpenMP (for clang on Debian: apt-get install libomp-dev)])])

AC_SEARCH_LIBS([fegetenv], [m], [], [AC_MSG_ERROR([the C math library is missing])])
AC_SEARCH_LIBS([dlopen], [dl], [], [AC_MSG_ERROR([dlopen is missing])])
AC_SEARCH_LIBS([pthread_once], [pthread], [], [AC_MSG_ERROR([POSIX threads are missing])])
krill_zlib=no
AC_CHECK_HEADER([zlib.h], [AC_SEARCH_LIBS([gzopen], [z], [krill_zlib=yes])])
AS_IF([test $krill_zlib = no],
      [AC_MSG_ERROR([zlib is missing (on Debian: apt-get install zlib1g-dev)])])
])
