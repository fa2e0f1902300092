# KRILL_FORTRAN
# Decides whether to build the Fortran library: conditionals FORTRAN and GNU_FORTRAN. Substitutes
# FC_MODINC, FC_MODULE_OUTPUT, FC_MODEXT, FC_RANK_FILE, FC_LINK_FLAGS, FC_THREAD_FLAGS,
# WARN_FCFLAGS, FORTRAN_C_LIBS, FORTRAN_BINDING_CPPFLAGS and fmoddir.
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

# Where the compiler writes "-L FOLDER" as two words, Libtool keeps the first, which then swallows
# the next flag of every link.
AC_CONFIG_COMMANDS_PRE([postdeps_FC=`printf '%s\n' $postdeps_FC | sed '/^-L$/d' | tr '\n' ' '`])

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
    _KRILL_FORTRAN_MODULE_OUTPUT
    _KRILL_FORTRAN_MODULE_DIR
    _KRILL_FORTRAN_FLAGS
    # Libtool hands libkrill's -fopenmp on to flang, which would add LLVM's runtime to GCC's.
    AS_IF([test "$krill_fortran_vendor" = flang && $CC -v 2>&1 | grep '^gcc version' >/dev/null],
          [FC_LINK_FLAGS=-Wc,-fopenmp=libgomp])
    _KRILL_FORTRAN_SYSTEM_LIBRARIES
    AC_SUBST([FC_LINK_FLAGS])
])
AC_LANG_POP([Fortran])
AS_IF([test -z "$krill_fortran_problem"], [_KRILL_FORTRAN_BINDING])
AS_IF([test -z "$krill_fortran_problem"], [_KRILL_FORTRAN_PROBE])
])

# A compiler with a system root of its own, as conda's have, does not see the libraries that the C
# compiler links, and has an older C library. It then gets the C compiler's folder first.
AC_DEFUN([_KRILL_FORTRAN_SYSTEM_LIBRARIES], [
AC_MSG_CHECKING([whether $FC finds the libraries of $CC])
krill_system_flags=
AC_LINK_IFELSE([AC_LANG_PROGRAM], [AC_MSG_RESULT([yes])], [
    krill_libc=`$CC -print-file-name=libc.so`
    krill_libc=`cd "${krill_libc%/*}" 2>/dev/null && pwd -P`
    krill_system_flags="-L$krill_libc -Wl,-rpath-link,$krill_libc"
    krill_saved_flags=$LDFLAGS LDFLAGS="$krill_system_flags $LDFLAGS"
    AC_LINK_IFELSE([AC_LANG_PROGRAM], [AC_MSG_RESULT([with -L$krill_libc])],
                   [AC_MSG_RESULT([no])
                    krill_fortran_problem="$FC cannot link with $LIBS, see config.log"])
    LDFLAGS=$krill_saved_flags FC_LINK_FLAGS="$FC_LINK_FLAGS $krill_system_flags"])
])

# Threads must not share static locals, nor gfortran's flags for -fcheck=recursion. flang 19 warns
# of a c_f_pointer that Fortran 2018 allows, with no flag to stop it, so its warnings stay warnings.
AC_DEFUN([_KRILL_FORTRAN_FLAGS], [
AS_CASE([$krill_fortran_vendor],
        [gfortran], [FC_THREAD_FLAGS=-frecursive
            WARN_FCFLAGS="-std=f2018 -Wall -Wextra -Wimplicit-interface -Wimplicit-procedure"],
        [ifx], [FC_THREAD_FLAGS=-recursive],
        [nvfortran], [FC_THREAD_FLAGS=-Mrecursive])
AS_IF([test "$enable_werror" = yes], [
    AS_CASE([$krill_fortran_vendor-$krill_major],
            [ifx-*], [WARN_FCFLAGS=-diag-error=warn],
            [flang-19], [],
            [KRILL_ADD_FLAGS([WARN_FCFLAGS], [-Werror])])])
AC_SUBST([FC_THREAD_FLAGS])
AC_SUBST([WARN_FCFLAGS])
])

# flang 19 has these arrays only under a flag of two words, which Libtool would tear apart. So the
# build takes it from a response file. Programs that use the module do not need it.
AC_DEFUN([_KRILL_FORTRAN_ASSUMED_RANK], [
AC_MSG_CHECKING([whether $FC has assumed-type and assumed-rank arrays])
krill_saved_flags=$FCFLAGS krill_saved_libs=$LIBS LIBS= krill_found=no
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
FCFLAGS=$krill_saved_flags LIBS=$krill_saved_libs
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

# The flag that puts compiled modules into fortran/. Libtool would take -module, which is ifx's and
# nvfortran's, for an option of its own, so links go without it.
AC_DEFUN([_KRILL_FORTRAN_MODULE_OUTPUT], [
AC_FC_MODULE_OUTPUT_FLAG
FC_MODULE_OUTPUT=${FC_MODOUT}fortran
AS_CASE([$FC_MODOUT], [-module*],
        [FC_MODULE_OUTPUT='$(if $(filter %.lo %.$(OBJEXT),$[]@),'$FC_MODULE_OUTPUT')'])
AC_SUBST([FC_MODULE_OUTPUT])
])

# A compiled module suits only one compiler and major version, so each gets its own folder.
AC_DEFUN([_KRILL_FORTRAN_MODULE_DIR], [
krill_banner=`$FC --version 2>/dev/null | sed -n '/./{p;q;}'`
AS_CASE([$krill_banner],
        [GNU\ Fortran*], [krill_fortran_vendor=gfortran],
        [*flang*], [krill_fortran_vendor=flang],
        [ifx*], [krill_fortran_vendor=ifx],
        [nvfortran*], [krill_fortran_vendor=nvfortran],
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
        "$krill_root/opt/compiler/include/ISO_Fortran_binding.h" \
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

# Builds the part of the module that reads arrays, with the user's flags, and runs fortran/probe.F90
# on it. When cross-compiling it only builds.
AC_DEFUN([_KRILL_FORTRAN_PROBE], [
krill_saved_libs=$LIBS LIBS=
AC_SEARCH_LIBS([pthread_mutex_lock], [pthread])
AC_SUBST([FORTRAN_C_LIBS], [$LIBS])
LIBS=$krill_saved_libs

AC_MSG_CHECKING([whether $FC passes arrays correctly])
krill_top=`cd "$srcdir" && pwd`
krill_binding_flags=`echo "$FORTRAN_BINDING_CPPFLAGS" | sed "s|[[$]](top_builddir)|..|g"`
rm -rf conftest.dir && mkdir conftest.dir
AS_IF([(cd conftest.dir && set -x -- "$krill_top/fortran" &&
        $CC $CPPFLAGS $CFLAGS $krill_binding_flags -I"$krill_top/include" -c \
            "$[]1"/*descriptor.c "$[]1/gfortran_spans.c" &&
        $FC $FCFLAGS ${FC_RANK_FILE:+@../fortran/rank.flags} $krill_system_flags $LDFLAGS \
            "$[]1/krill_bindings.f90" "$[]1/krill_descriptors.F90" "$[]1/probe.F90" \
            ./*descriptor.o gfortran_spans.o $FORTRAN_C_LIBS -o probe) >&AS_MESSAGE_LOG_FD 2>&1],
      [krill_verdict=passed
       test "$cross_compiling" = yes ||
           krill_verdict=`conftest.dir/probe 2>&AS_MESSAGE_LOG_FD`],
      [krill_verdict="it cannot build the code that reads them, see config.log"])
rm -rf conftest.dir
AS_CASE([$krill_verdict],
        [passed], [AC_MSG_RESULT([yes])],
        [AC_MSG_RESULT([no])
         : "${krill_verdict:=a program that tries it crashes, see config.log}"
         krill_fortran_problem="$FC does not pass arrays correctly: $krill_verdict"])
])
