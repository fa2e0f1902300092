AC_PREREQ([2.69])
AC_INIT([Krill], [0.2.0], [], [krill])
AC_CONFIG_SRCDIR([include/krill.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([build-aux/m4])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects no-define tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

# In a checkout, plain autoconf would overwrite the tracked configure.
AS_IF([test -f "$srcdir/build-aux/regenerate"],
      [ACLOCAL=build-aux/regenerate AUTOCONF=$ACLOCAL AUTOMAKE=$ACLOCAL])

# Libtool's current:revision:age, for all the libraries.
AC_SUBST([LIBRARY_VERSION], [1:0:1])

AC_ARG_ENABLE([werror],
              [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])],
              [], [enable_werror=no])

AC_PROG_CC
KRILL_C
# Only the tests' GPU emulator uses CXX, so its absence is no error.
AC_PROG_CXX
KRILL_FORTRAN
LT_INIT([disable-static])
AC_SUBST([enable_shared])
AC_SUBST([enable_static])
KRILL_GPU
KRILL_MPI
KRILL_DIRECT
KRILL_PETSC

AC_ARG_WITH([pkgconfigdir],
            [AS_HELP_STRING([--with-pkgconfigdir=DIR],
                            [where pkg-config files go @<:@LIBDIR/pkgconfig@:>@])],
            [], [with_pkgconfigdir='${libdir}/pkgconfig'])
AC_SUBST([pkgconfigdir], [$with_pkgconfigdir])

# With this in pkg-config's flags, programs find the libraries wherever they are installed.
AC_ARG_ENABLE([rpath],
              [AS_HELP_STRING([--disable-rpath],
                              [keep the run path out of pkg-config's flags, as for --prefix=/usr])],
              [], [AS_IF([test "$prefix" = /usr], [enable_rpath=no], [enable_rpath=$enable_shared])])
AS_IF([test "$enable_rpath" = yes], [PC_RUNPATH='-Wl,-rpath,${libdir}'])
AC_SUBST([PC_RUNPATH])

AC_CONFIG_FILES([Makefile krill.pc krill-fortran.pc krill-mpi.pc krill-mpi-fortran.pc
                 cmake/KrillConfig.cmake cmake/KrillConfigVersion.cmake])
AC_OUTPUT

cat <<SUMMARY

Krill $PACKAGE_VERSION
  C compiler          $CC $CFLAGS
  Fortran compiler    $krill_fortran_summary
  GPU back end        $krill_gpu_summary
  GPU architectures   ${GPU_ARCHS:-none}
  MPI                 $krill_mpi_summary
  MPI from Fortran    $krill_mpi_fortran_summary
  Direct solver       $krill_direct_summary
  PETSc plug-in       $krill_petsc_summary
  Libraries           shared: $enable_shared, static: $enable_static
  Warnings as errors  $enable_werror
  Install prefix      $prefix
SUMMARY
