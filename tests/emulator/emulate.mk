# Builds the library and its test suites against the emulator, in emulated/, and runs them.
# This is GNU make, read after the generated Makefile: see Makemodule.am.

emulator_dir = $(srcdir)/tests/emulator
include $(emulator_dir)/faults.mk

# The emulator hooks into GCC's instrumentation, whichever compilers were configured.
EMULATOR_CC = gcc
EMULATOR_CXX = g++
EMULATOR_FLAGS = -O1 -g1
EMULATED_MODES = 32-forwards 32-backwards 64-forwards-shared 64-backwards

# Naming tests on the command line also leaves out the tests of the emulator itself.
EMULATED_TESTS = $(kernel_tests) $(solver_tests) $(safety_tests) $(runtime_tests)
# These choose how the runtime behaves, so they exist only here.
runtime_tests = tests/safety/neighbours $(addprefix tests/emulator/,misfit offload primitives unified)
define runtime_test
$(subst /,_,$1)_SOURCES = $1.hip
$(subst /,_,$1)_LDADD = tests/support/libharness.la tests/libsupport.la
endef
$(foreach test,$(runtime_tests),$(eval $(call runtime_test,$(test))))
# What they and the safety tests look at is the same in every mode.
modes_of = $(if $(filter $(safety_tests) $(runtime_tests),$1),$(lastword $(EMULATED_MODES)), \
    $(EMULATED_MODES))
results = $(foreach test,$(EMULATED_TESTS),$(addsuffix /$(test),$(call modes_of,$(test))))
ifeq ($(origin EMULATED_TESTS),file)
results += misuse $(faults:%=faults/%)
endif

.SECONDEXPANSION:
.DELETE_ON_ERROR:
.PHONY: emulated/total emulated/programs emulated/again

# Building

sanitize = -fsanitize=address,undefined -fno-sanitize-recover=all
emulated_flags = $(DEFS) $(AM_CPPFLAGS) $(CPPFLAGS) $(EMULATOR_FLAGS) -U_FORTIFY_SOURCE \
    -ffp-contract=off -fno-omit-frame-pointer -MMD -MP
emulated_cxx = $(EMULATOR_CXX) -x c++ -std=c++17 -I$(emulator_dir)/include $(emulated_flags) \
    -Wall -Wextra -Wno-unknown-pragmas $(filter -Werror,$(WARN_CFLAGS))

compile.c = $(AM_V_CC)$(EMULATOR_CC) -std=c11 -fopenmp $(emulated_flags) $(sanitize)
# Each access becomes a call, for access.cpp; each variable gets a section, for shared.ld.
# That makes the checks on pointers redundant. Those on scopes would keep locals out of registers.
compile.hip = $(gpu_v)$(emulated_cxx) $(sanitize) -fno-exceptions \
    -fno-sanitize=null,pointer-overflow,object-size,vptr -fno-sanitize-address-use-after-scope \
    --param=asan-instrumentation-with-call-threshold=0 -fdata-sections
# The scheduler runs inside kernels, where a call to memset would count as a kernel's access.
compile.cpp = $(AM_V_GEN)$(emulated_cxx) -O2 -fno-tree-loop-distribute-patterns

wrapped = memcpy memset $(foreach size,1 2 4 8 16 N,__asan_load$(size) __asan_store$(size))
emulated_link = $(AM_V_CCLD)$(EMULATOR_CXX) $(sanitize) -fopenmp -pthread \
    $(wrapped:%=-Wl,--wrap=%) -Wl,-T,$(emulator_dir)/shared.ld -o $@ $(filter %.o,$^) \
    $(call property,$(@:emulated/%=%),LDFLAGS) $(LIBS)

objects_of = $(patsubst %,emulated/%.o,$(filter %.c %.cpp %.hip,$1))
emulator_parts = $(call objects_of,$(emulator_sources) $(STAND_INS)) $(emulator_dir)/shared.ld
# Automake's variable $2 of the program or library $1.
property = $($(subst -,_,$(subst .,_,$(subst /,_,$1)))_$2)
own_libraries = $(filter-out libkrill%,$(filter %.la,$(call property,$1,LDADD)))
own_sources = $(foreach part,$1 $(call own_libraries,$1),$(call property,$(part),SOURCES))
parts_of = $(call objects_of,$(call own_sources,$1) $(host_sources) $(gpu_sources)) \
    $(foreach type,$(value_types),$(typed_sources:%=emulated/$(type)/%.o)) $(emulator_parts)

emulated/%.o: $(srcdir)/% $(emulator_dir)/emulate.mk
	@$(MKDIR_P) $(@D)
	$(compile$(suffix $<)) -c -o $@ $<

define emulated_type
emulated/$1/%.o: $$(srcdir)/% $$(emulator_dir)/emulate.mk
	@$$(MKDIR_P) $$(@D)
	$$(compile.c) $$($1_flags) -c -o $$@ $$<
endef
$(foreach type,$(value_types),$(eval $(call emulated_type,$(type))))

programs = $(sort $(EMULATED_TESTS) $(foreach fault,$(faults),$($(fault).test)))
$(programs:%=emulated/%): emulated/%: $$(call parts_of,$$*)
	$(emulated_link)

emulated/misuse: $(call objects_of,tests/emulator/misuse.hip) $(emulator_parts)
	$(emulated_link)

emulated/programs: $(EMULATED_TESTS:%=emulated/%)

# Planting faults

fault_source = $(or $($1.source),$($1.file))
sound_object = $(call objects_of,$(call fault_source,$1))
edited_file = emulated/faults/$*/$($*.file)

# The edited copy comes first on the include path. The sound object stands in for the headers.
$(faults:%=emulated/faults/%/fault.o): emulated/faults/%/fault.o: \
        $$(call sound_object,$$*) $(emulator_dir)/faults.mk
	@rm -rf $(@D) && $(MKDIR_P) $(dir $(edited_file))
	@sed '$($*.edit)' $(srcdir)/$($*.file) >$(edited_file)
	@! cmp -s $(srcdir)/$($*.file) $(edited_file) || \
	    { echo "faults.mk: the edit for $* no longer matches $($*.file)" >&2; exit 1; }
	$(compile$(suffix $(call fault_source,$*))) -iquote $(@D) -MF /dev/null -c -o $@ \
	    $(if $($*.source),$(srcdir)/$($*.source),$(edited_file))

# The faulty object comes first, so that the linker prefers its copy of any inline function.
$(faults:%=emulated/faults/%/program): emulated/faults/%/program: emulated/faults/%/fault.o \
        $$(filter-out $$(call sound_object,$$*),$$(call parts_of,$$($$*.test)))
	$(emulated_link)

# Running

# One OpenMP thread leaves the cores to make -j.
switches = KRILL_TEST_SMALL=1 KRILL_TEST_BACKEND=gpu KRILL_TEST_REQUIRE_GPU=1 OMP_NUM_THREADS=1

# Runs the TAP command $1, and keeps its output and its verdicts beside each other.
define run_tap
@$(MKDIR_P) $(@D)
@$(AM_TESTS_ENVIRONMENT) $(LOG_DRIVER) --test-name $* --log-file $(@:.trs=.log) --trs-file $@ \
    --color-tests no -- env $(switches) $1 >/dev/null
@echo "$$(sed -n 's/^:global-test-result: //p' $@): $(@:emulated/logs/%.trs=%)"
endef

# A mode is WIDTH-ORDER, or WIDTH-ORDER-MEMORY.
settings_of = $(filter-out %=,$(join $(patsubst %,KRILL_EMULATOR_%=,WIDTH ORDER MEMORY),$(subst -, ,$1)))
define mode_rule
emulated/logs/$1/%.trs: emulated/% emulated/again
	$$(call run_tap,$(call settings_of,$1) $$<)
endef
$(foreach mode,$(EMULATED_MODES),$(eval $(call mode_rule,$(mode))))

emulated/logs/misuse.trs: emulated/%.trs: emulated/misuse emulated/again
	$(call run_tap,$(emulator_dir)/misuse.sh $<)

emulated/logs/faults/%.trs: emulated/$$($$*.test) emulated/faults/%/program emulated/again
	$(call run_tap,$(emulator_dir)/fault.sh $(wordlist 1,2,$^) '$($*.complaint)' $($*.modes))

emulated/total: $(results:%=emulated/logs/%.trs)
	@$(AWK) -f $(emulator_dir)/total.awk $^ </dev/null

-include $(shell test ! -d emulated || find emulated -name '*.d')
