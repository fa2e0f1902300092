# Builds the library and its test suites against the emulator, in emulated/, and runs them.
# This is GNU make, read after the generated Makefile: see Makemodule.am.

# The emulator hooks into GCC's instrumentation, whichever compilers were configured.
EMULATOR_CC = gcc
EMULATOR_CXX = g++
EMULATOR_FLAGS = -O1 -g1
EMULATED_TESTS = $(kernel_tests) $(solver_tests)
EMULATED_MODES = 32-forwards 32-backwards 64-forwards 64-backwards

emulator_dir = $(srcdir)/tests/emulator
sanitize = -fsanitize=address,undefined -fno-sanitize-recover=all
emulated_flags = $(DEFS) $(AM_CPPFLAGS) $(CPPFLAGS) $(EMULATOR_FLAGS) -U_FORTIFY_SOURCE \
    -ffp-contract=off -fno-omit-frame-pointer -MMD -MP
emulated_cxxflags = -std=c++17 -I$(emulator_dir)/include $(emulated_flags) \
    -Wall -Wextra $(filter -Werror,$(WARN_CFLAGS))
# Each access becomes a call, for access.cpp; each variable gets a section, for shared.ld.
emulated_hipflags = -x c++ $(emulated_cxxflags) $(sanitize) -Wno-unknown-pragmas \
    --param=asan-instrumentation-with-call-threshold=0 -fdata-sections
wrapped = memcpy memset $(foreach size,1 2 4 8 16 N,__asan_load$(size) __asan_store$(size))
emulated_link = $(EMULATOR_CXX) $(sanitize) -fopenmp -pthread $(wrapped:%=-Wl,--wrap=%) \
    -Wl,-T,$(emulator_dir)/shared.ld -o $@ $(filter %.o,$^) $(LIBS)

objects_of = $(patsubst %,emulated/%.o,$(filter %.c %.cpp %.hip,$1))
# Automake's variable $2 of the program or library $1.
property = $($(subst -,_,$(subst .,_,$(subst /,_,$1)))_$2)
test_objects = $(call objects_of,$(foreach part, \
    $1 $(filter-out libkrill%,$(filter %.la,$(call property,$1,LDADD))), \
    $(call property,$(part),SOURCES)))
emulator_objects = $(call objects_of,$(emulator_sources))
library_objects = $(call objects_of,$(host_sources) $(gpu_sources)) $(emulator_objects)

.SECONDEXPANSION:
.SECONDARY:
.DELETE_ON_ERROR:
.PHONY: emulated/total emulated/programs emulated/again

emulated/%.c.o: $(srcdir)/%.c $(emulator_dir)/emulate.mk
	@$(MKDIR_P) $(@D)
	$(AM_V_CC)$(EMULATOR_CC) -std=c11 -fopenmp $(emulated_flags) $(sanitize) -c -o $@ $<

emulated/%.hip.o: $(srcdir)/%.hip $(emulator_dir)/emulate.mk
	@$(MKDIR_P) $(@D)
	$(gpu_v)$(EMULATOR_CXX) $(emulated_hipflags) -c -o $@ $<

# The scheduler runs inside kernels, where a call to memset would count as a kernel's access.
emulated/%.cpp.o: $(srcdir)/%.cpp $(emulator_dir)/emulate.mk
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(EMULATOR_CXX) $(emulated_cxxflags) -O2 -fno-tree-loop-distribute-patterns -c -o $@ $<

$(EMULATED_TESTS:%=emulated/%): emulated/%: $$(call test_objects,$$*) $(library_objects)
	$(AM_V_CCLD)$(emulated_link)

emulated/misuse: $(call objects_of,tests/emulator/misuse.hip) $(emulator_objects)
	$(AM_V_CCLD)$(emulated_link)

emulated/programs: $(EMULATED_TESTS:%=emulated/%)

# The environment of the mode $1. One OpenMP thread leaves the cores to make -j.
mode_environment = KRILL_TEST_SMALL=1 KRILL_TEST_BACKEND=gpu KRILL_TEST_REQUIRE_GPU=1 \
    OMP_NUM_THREADS=1 KRILL_EMULATOR_WIDTH=$(subst -, KRILL_EMULATOR_ORDER=,$1)

# Runs the TAP command $1, and keeps its output and verdicts beside each other.
define run_tap
@$(MKDIR_P) $(@D)
@$(AM_TESTS_ENVIRONMENT) $(LOG_DRIVER) --test-name $* --log-file $(@:.trs=.log) --trs-file $@ \
    --color-tests no -- env $1 >/dev/null
@echo "$$(sed -n 's/^:global-test-result: //p' $@): $(@:emulated/logs/%.trs=%)"
endef

define mode_rule
emulated/logs/$1/%.trs: emulated/% emulated/again
	$$(call run_tap,$$(call mode_environment,$1) $$<)
endef
$(foreach mode,$(EMULATED_MODES),$(eval $(call mode_rule,$(mode))))

emulated/logs/%.trs: $(emulator_dir)/%.sh emulated/% emulated/again
	$(call run_tap,$< emulated/$*)

results = misuse $(foreach mode,$(EMULATED_MODES),$(EMULATED_TESTS:%=$(mode)/%))

emulated/total: $(results:%=emulated/logs/%.trs)
	@$(AWK) -f $(emulator_dir)/total.awk $^

-include $(shell test ! -d emulated || find emulated -name '*.d')
