# The one Makefile. Each folder adds to the lists below from its Makemodule.am.

DEFS = -DPACKAGE_VERSION=\"$(PACKAGE_VERSION)\" -D_POSIX_C_SOURCE=200809L \
    -DKRILL_PROGRAM_FOLDER=\"$(pkglibdir)\"
AM_CPPFLAGS = -I$(top_srcdir) -I$(top_srcdir)/include
AM_CFLAGS = $(KRILL_CFLAGS) $(OPENMP_CFLAGS) $(WARN_CFLAGS)
AM_FCFLAGS = $(FC_RANK_FILE) $(WARN_FCFLAGS)
FCLD = $(FC) $(FC_LINK_FLAGS)

lib_LTLIBRARIES = libkrill.la
noinst_LTLIBRARIES = libkrill_host.la libkrill_internal.la
check_LTLIBRARIES =
EXTRA_LTLIBRARIES =
bin_PROGRAMS =
noinst_PROGRAMS =
check_PROGRAMS =
EXTRA_PROGRAMS =
check_SCRIPTS =
dist_check_SCRIPTS =
noinst_HEADERS =
TESTS =
CLEANFILES =
DISTCLEANFILES = fortran/binding/ISO_Fortran_binding.h fortran/rank.flags
EXTRA_DIST = CHANGELOG.md LICENSE README.md build-aux/check-exports fpm.toml \
    packaging/spack_repo/krill/packages/krill/package.py packaging/spack_repo/krill/repo.yaml
SUFFIXES = .hip .cu

include_HEADERS = include/krill.h
pkginclude_HEADERS = \
    include/krill/array.h \
    include/krill/context.h \
    include/krill/convert.h \
    include/krill/exchange.h \
    include/krill/fields.h \
    include/krill/file.h \
    include/krill/hooks.h \
    include/krill/matrix.h \
    include/krill/modes.h \
    include/krill/numbering.h \
    include/krill/options.h \
    include/krill/prepared.h \
    include/krill/product.h \
    include/krill/solver.h \
    include/krill/sort.h \
    include/krill/sparse_product.h \
    include/krill/status.h \
    include/krill/storage.h \
    include/krill/triangular.h \
    include/krill/vector.h

pkgconfig_DATA = krill.pc
if FORTRAN
pkgconfig_DATA += krill-fortran.pc
endif

# The library's C files apart from the GPU back end; those that are compiled once for each value
# type; that back end's .hip files; and their headers.
host_sources =
typed_sources =
gpu_sources =
gpu_headers =

TEST_EXTENSIONS = .sh
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
SH_LOG_DRIVER = $(LOG_DRIVER)
AM_TESTS_ENVIRONMENT = export top_srcdir='$(abs_top_srcdir)' top_builddir='$(abs_top_builddir)';
# Under make -j, threads that spin at a barrier would take the cores from those still working.
AM_TESTS_ENVIRONMENT += export OMP_WAIT_POLICY="$${OMP_WAIT_POLICY-passive}";

include kernels/Makemodule.am
include src/Makemodule.am
include src/io/Makemodule.am
include solvers/Makemodule.am
include direct/Makemodule.am
include fortran/Makemodule.am
include mpi/Makemodule.am
include petsc/Makemodule.am
include examples/Makemodule.am
include examples/fortran.am
include examples/tutorial/Makemodule.am
include tools/Makemodule.am
include cmake/Makemodule.am
include tests/support/Makemodule.am
include tests/kernels/Makemodule.am
include tests/solver/Makemodule.am
include tests/fortran/Makemodule.am
include tests/file/Makemodule.am
include tests/mpi/Makemodule.am
include tests/petsc/Makemodule.am
include tests/compatibility/Makemodule.am
include tests/fuzz/Makemodule.am
include tests/safety/Makemodule.am
include tests/emulator/Makemodule.am
include tests/bench/Makemodule.am

# The emulator links the host code with a GPU back end of its own, and tests of internals link
# libkrill_internal.la, where hidden symbols are within reach.
libkrill_host_la_SOURCES = $(host_sources)
libkrill_host_la_LIBADD = $(typed_libraries)
libkrill_internal_la_LIBADD = libkrill_host.la $(GPU_LIBS)
libkrill_internal_la_LDFLAGS = $(GPU_RUNPATH)
if GPU
libkrill_internal_la_SOURCES = $(gpu_sources) $(gpu_headers)
else
libkrill_internal_la_SOURCES = kernels/runtime/gpu/absent.c
endif

# Hidden visibility does not cover the C++ and CUDA runtimes' symbols; the export list does.
libkrill_la_SOURCES =
libkrill_la_LIBADD = libkrill_internal.la
libkrill_la_LDFLAGS = -version-info $(LIBRARY_VERSION) -no-undefined -export-symbols-regex '^krill_'

# The other libraries look for it beside themselves, so that an installation can be moved.
beside_itself = -Wl,-rpath,'$$ORIGIN'
if FORTRAN
libkrill_fortran_la_LDFLAGS += $(beside_itself)
endif
if MPI
libkrill_mpi_la_LDFLAGS += $(beside_itself)
endif
if MPI_FORTRAN
libkrill_mpi_fortran_la_LDFLAGS += $(beside_itself)
endif

# Automake knows no HIP, so the compiler itself records which headers each object read.
GPU_COMPILE = $(GPUCC) $(KRILL_GPUFLAGS) $(GPU_ARCH_FLAGS) $(WARN_GPUFLAGS) $(AM_CPPFLAGS) \
    $(CPPFLAGS) $(GPUFLAGS)
gpu_v = $(gpu_v_@AM_V@)
gpu_v_ = $(gpu_v_@AM_DEFAULT_V@)
gpu_v_0 = @echo "  GPU     " $@;

# The target is named afterwards, because hipcc takes an argument that ends in .lo for an archive.
gpu_compile_file = $(GPU_COMPILE) -MD -MP -MF $*.Td -c -o $@ $<
gpu_keep_dependencies = sed '1s|^[^:]*:|$@:|' $*.Td >$*.d && rm $*.Td

.hip.lo:
	@$(MKDIR_P) $(@D)
	$(gpu_v)$(LIBTOOL) $(AM_V_lt) --tag=CC --mode=compile $(gpu_compile_file)
	@$(gpu_keep_dependencies)

.cu.o:
	@$(MKDIR_P) $(@D)
	$(gpu_v)$(gpu_compile_file) -fPIC
	@$(gpu_keep_dependencies)

gpu_dependencies = $(wildcard $(gpu_sources:.hip=.d) tests/bench/*.d)
-include $(gpu_dependencies)
CLEANFILES += $(gpu_dependencies)

# The version reaches these as a flag, which make does not watch.
versioned_objects = src/runtime/error.lo src/distributed/callers.lo src/distributed/connection.lo \
    solvers/precond/direct/process.lo mpi/libkrill_mpi_la-transport.lo tests/solver/context.$(OBJEXT) \
    direct/krill_direct_real-serve.$(OBJEXT) direct/krill_direct_complex-serve.$(OBJEXT)
$(versioned_objects): $(top_srcdir)/configure.ac

# The installed source of the Fortran module comes with the order in which it compiles.
fortransource_DATA += fortran/order.txt
CLEANFILES += fortran/order.txt
fortran/order.txt: Makefile
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)printf '%s\n' $(notdir $(fortran_sources)) >$@

# A tarball gets the manual, and the real configure script in place of the stand-in.
dist-hook:
	$(MKDIR_P) $(distdir)/docs && cp $(srcdir)/docs/*.* $(distdir)/docs
	test ! -f $(srcdir)/build-aux/regenerate || \
	    { rm -f $(distdir)/configure && cp $(srcdir)/build-aux/configure $(distdir)/configure; }
