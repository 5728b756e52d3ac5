# The tests. A suite is one cmocka program or one unittest file; docs/testing.md describes them.
#   SUITE=TEXT    only the suites whose path contains TEXT: io/, test_kl, portable
#   FILTER=GLOB   only the properties whose name matches
#   SEED=N CASES=N CASE=N SIZE=N   the seed, the cases of each property, and one case to replay

PYTHON ?= python3
TEST_BACKENDS := openblas portable
TEST_LIBS := -lcmocka -lm
ORACLE_LIBS = $(BLAS_LIBS) -lmpfr -lgmp -pthread

# $(call test_programs,FOLDER) and $(call test_helpers,FOLDER): test_*.c, and the other sources.
test_programs = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/$(1)/test_*.c))
test_helpers = $(call objects,$(filter-out tests/$(1)/test_%,$(wildcard tests/$(1)/*.c)))
on_both_backends = $(foreach program,$(1),$(TEST_BACKENDS:%=$(program)-%))
chosen = $(strip $(foreach suite,$(1),$(if $(findstring $(SUITE),$(suite))$(if $(SUITE),,all),$(suite))))

PROPERTY_SUITES := $(call chosen,$(call on_both_backends,$(call test_programs,property)))
KERNEL_SUITES := $(PROPERTY_SUITES)
ifeq ($(FILTER)$(CASE),)
KERNEL_SUITES += $(call chosen,$(call on_both_backends,$(call test_programs,unit)))
PROGRAM_SUITES := $(call chosen,$(foreach folder,lab model io,$(call test_programs,$(folder))))
SCRIPT_SUITES := $(call chosen,$(wildcard tests/lab/test_*.py tests/cli/test_*.py))
endif

$(BUILD)/obj/tests/support/%.o $(BUILD)/obj/tests/property/%.o $(BUILD)/obj/tests/unit/%.o: \
  OBJECT_FLAGS = -O1 $(BLAS_CFLAGS)

$(BUILD)/libtestsupport.a: $(call test_helpers,support)

# $(call link_test,LIBRARIES)
link_test = $(call say,LD) mkdir -p $(@D) && \
  $(LINK) -o $@ $(filter %.o,$^) $(filter %.a,$^) $(1) $(TEST_LIBS)

$(BUILD)/tests/%-openblas: $(BUILD)/obj/tests/%.o $(BUILD)/libtestsupport.a $(BUILD)/libaniso-openblas.a
	$(call link_test,$(ORACLE_LIBS))
$(BUILD)/tests/%-portable: $(BUILD)/obj/tests/%.o $(BUILD)/libtestsupport.a $(BUILD)/libaniso-portable.a
	$(call link_test,$(ORACLE_LIBS))
$(call test_programs,io): $(BUILD)/%: $(BUILD)/obj/%.o $(call test_helpers,io) $(IO_OBJECTS)
	$(call link_test,$(IO_LIBS))
$(call test_programs,model): $(BUILD)/%: $(BUILD)/obj/%.o $(call test_helpers,model) $(MODEL_OBJECTS)
	$(call link_test,$(MODEL_LIBS))
$(call test_programs,lab): $(BUILD)/%: $(BUILD)/obj/%.o $(call test_helpers,lab) $(LAB_OBJECTS) \
  $(MODEL_OBJECTS) $(IO_OBJECTS) $(BUILD)/libaniso.a
	$(call link_test,$(LAB_LIBS) $(MODEL_LIBS) $(IO_LIBS) $(LIBRARY_LIBS))

RUN_SUITES = ANISO_BUILD='$(abspath $(BUILD))' ANISO_SEED='$(SEED)' ANISO_CASES='$(CASES)' \
  ANISO_CASE='$(CASE)' ANISO_SIZE='$(SIZE)' ANISO_FILTER='$(FILTER)' \
  $(PYTHON) tests/support/run_suites.py --jobs $(or $(JOBS),$(CORES)) $(if $(V),--verbose) \
  $(if $(FAIL_FAST),--fail-fast)

.PHONY: test test-kernels

# Parts that are read after this one may still add to TEST_PREREQUISITES.
.SECONDEXPANSION:
test: $(KERNEL_SUITES) $(PROGRAM_SUITES) $(if $(SCRIPT_SUITES),all $$(TEST_PREREQUISITES))
test: ## run the tests (SUITE=, FILTER=, SEED= and CASES= narrow or widen them)
	@$(RUN_SUITES) $(SCRIPT_SUITES) $(KERNEL_SUITES) $(PROGRAM_SUITES)

test-kernels: $(KERNEL_SUITES) ## run the library's unit and property tests alone
	@$(RUN_SUITES) $(KERNEL_SUITES)
