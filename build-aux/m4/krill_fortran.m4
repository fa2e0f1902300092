# KRILL_FORTRAN
# Decides whether to build the Fortran library: conditionals FORTRAN and GNU_FORTRAN. Substitutes
# FC_MODINC, FC_MODOUT, FC_MODEXT, FC_RANK_FILE, FC_LINK_FLAGS, WARN_FCFLAGS,
# FORTRAN_BINDING_CPPFLAGS and fmoddir.
AC_DEFUN([KRILL_FORTRAN], [
AC_REQUIRE([_KRILL_FORTRAN_OPTIONS])
AC_REQUIRE([AC_PROG_FC])

krill_fortran_problem=
AS_IF([test "$enable_fortran" = no], [krill_fortran_problem="disabled"],
      [test -z "$FC"],
      [krill_fortran_problem="no Fortran compiler found; on Debian: apt-get install gfortran"],
      [_KRILL_FORTRAN_FEATURES])

AS_IF([test -z "$krill_fortran_problem"], [krill_fortran_summary="$FC $FCFLAGS"],
      [test "$enable_fortran" = yes], [AC_MSG_ERROR([$krill_fortran_problem])],
      [krill_fortran_summary="none ($krill_fortran_problem)" FC=no])

AM_CONDITIONAL([FORTRAN], [test -z "$krill_fortran_problem"])
AM_CONDITIONAL([GNU_FORTRAN], [test "$krill_fortran_vendor" = gfortran])
])

AC_DEFUN([_KRILL_FORTRAN_OPTIONS], [
AC_ARG_ENABLE([fortran],
              [AS_HELP_STRING([--disable-fortran], [leave out the Fortran module and examples])],
              [], [enable_fortran=auto])
AC_ARG_VAR([FORTRAN_BINDING_CPPFLAGS],
           [C flags that find the Fortran compiler's ISO_Fortran_binding.h])

# Naming a compiler asks for Fortran, just as --enable-fortran does.
AS_IF([test "$enable_fortran" = no], [FC=no], [test -n "$FC"], [enable_fortran=yes])
])

# Sets krill_fortran_problem if FC cannot build the module.
AC_DEFUN([_KRILL_FORTRAN_FEATURES], [
AC_LANG_PUSH([Fortran])
AC_FC_SRCEXT([f90], [], [:])
_KRILL_FORTRAN_ASSUMED_RANK
AS_IF([test -z "$krill_fortran_problem"], [
    AC_FC_MODULE_EXTENSION
    AC_FC_MODULE_FLAG
    AC_FC_MODULE_OUTPUT_FLAG
    _KRILL_FORTRAN_MODULE_DIR
    AS_IF([test "$krill_fortran_vendor" = gfortran],
          [WARN_FCFLAGS="-std=f2018 -Wall -Wextra -Wimplicit-interface -Wimplicit-procedure"])
    AS_IF([test "$enable_werror" = yes], [KRILL_ADD_FLAGS([WARN_FCFLAGS], [-Werror])])
    AC_SUBST([WARN_FCFLAGS])
    # Libtool hands libkrill's -fopenmp on to flang, which would add LLVM's runtime to GCC's.
    AS_IF([test "$krill_fortran_vendor" = flang && $CC -v 2>&1 | grep '^gcc version' >/dev/null],
          [AC_SUBST([FC_LINK_FLAGS], [-Wc,-fopenmp=libgomp])])
])
AC_LANG_POP([Fortran])
AS_IF([test -z "$krill_fortran_problem"], [_KRILL_FORTRAN_BINDING])
])

# flang 19 has these arrays only under a flag of two words, which Libtool would tear apart. So the
# build takes it from a response file. Programs that use the module do not need it.
AC_DEFUN([_KRILL_FORTRAN_ASSUMED_RANK], [
AC_MSG_CHECKING([whether $FC has assumed-type and assumed-rank arrays])
krill_saved_flags=$FCFLAGS krill_found=no
for krill_flags in '' '-mmlir -allow-assumed-rank'; do
    FCFLAGS="$krill_saved_flags $krill_flags"
    AC_LINK_IFELSE([[
program probe
  call take([1, 2])
contains
  subroutine take(array)
    type(*), dimension(..), target :: array
  end subroutine
end program]], [krill_found=yes; break])
done
FCFLAGS=$krill_saved_flags
AS_IF([test "$krill_found" = no],
      [krill_flags=
       krill_fortran_problem="$FC cannot build a program with assumed-rank arrays, see config.log"],
      [test -n "$krill_flags"],
      [AS_MKDIR_P([fortran])
       echo "$krill_flags" >fortran/rank.flags
       FC_RANK_FILE=@fortran/rank.flags])
AC_MSG_RESULT([$krill_found${krill_flags:+, with $krill_flags}])
AC_SUBST([FC_RANK_FILE])
])

# A compiled module suits only one compiler and major version, so each gets its own folder.
AC_DEFUN([_KRILL_FORTRAN_MODULE_DIR], [
krill_banner=`$FC --version 2>/dev/null | sed -n '/./{p;q;}'`
AS_CASE([$krill_banner],
        [GNU\ Fortran*], [krill_fortran_vendor=gfortran],
        [*flang*], [krill_fortran_vendor=flang],
        [krill_fortran_vendor=`set -- $FC; basename "$[]1"`])
krill_major=`echo "$krill_banner" | sed 's/([[^)]]*)//g' | tr ' ' '\n' |
    sed -n '/^[[0-9]][[0-9]]*\./{s/\..*//p;q;}'`
AC_ARG_WITH([fmoddir],
            [AS_HELP_STRING([--with-fmoddir=DIR],
                [where compiled Fortran modules go @<:@LIBDIR/fortran/COMPILER-MAJOR@:>@])],
            [], [with_fmoddir='${libdir}/fortran/'$krill_fortran_vendor${krill_major:+-$krill_major}])
AC_SUBST([fmoddir], [$with_fmoddir])
AC_SUBST([krill_fortran_vendor])
])

# Array descriptors differ between compilers, so C must see the header that belongs to FC. Its
# folder also holds that compiler's other headers, so only the one file is linked into the build.
AC_DEFUN([_KRILL_FORTRAN_BINDING], [
AS_IF([test -z "$FORTRAN_BINDING_CPPFLAGS"], [
    AC_MSG_CHECKING([for the ISO_Fortran_binding.h of $FC])
    krill_root=`set -- $FC; readlink -f "\`command -v "$[]1"\`"`
    krill_root=${krill_root%/*/*}
    for krill_binding in "`$FC -print-file-name=include/ISO_Fortran_binding.h 2>/dev/null`" \
        "$krill_root/include/flang/ISO_Fortran_binding.h" \
        "$krill_root/include/ISO_Fortran_binding.h" none; do
        test -f "$krill_binding" && break
    done
    AC_MSG_RESULT([$krill_binding])
    AS_IF([test "$krill_binding" = none],
          [krill_fortran_problem="$FC has no ISO_Fortran_binding.h; set FORTRAN_BINDING_CPPFLAGS"],
          [AS_MKDIR_P([fortran/binding])
           ln -sf "$krill_binding" fortran/binding/ISO_Fortran_binding.h
           FORTRAN_BINDING_CPPFLAGS='-isystem $(top_builddir)/fortran/binding'])
])
])
