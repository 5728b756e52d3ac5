# The tests. A suite is one cmocka program or one Python file; docs/testing.md describes them.
#   SUITE=TEXT    only the suites whose path contains TEXT: io/, test_kl, portable
#   FILTER=GLOB   only the properties whose name matches
#   SEED=N CASES=N CASE=N SIZE=N   the seed, the cases of each property, and one case to replay

PYTHON ?= python3
TEST_BACKENDS := $(if $(BLAS_FAULT),,openblas) portable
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
SCRIPT_SUITES := $(call chosen,$(wildcard $(patsubst %,tests/%/test_*.py,lab cli unit)))
PYTHON_SUITES := $(call chosen,$(wildcard tests/python/test_*.py))
# Sanitizers and coverage would learn nothing from a second width.
ifeq ($(VARIANT_FLAGS)$(filter __x86_64__,$(TARGET_MACROS)),__x86_64__)
NARROW_SUITE := $(call chosen,tests/narrow/test_narrow.py)
endif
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

$(BUILD)/tests/unit/test_convergence-%: \
  TEST_LIBS += $(patsubst %,-Xlinker --wrap=aniso_%,eigen eigenvalues polar cholesky)
$(BUILD)/tests/unit/test_callers-%: TEST_LIBS += -Xlinker --wrap=cblas_dgemm
$(BUILD)/tests/unit/test_unusable-%: TEST_LIBS += -Xlinker --wrap=openblas_get_config
$(BUILD)/tests/property/test_proposal-%: \
  TEST_LIBS += $(patsubst %,-Xlinker --wrap=aniso_%,eigen cholesky propose_root)
$(BUILD)/tests/property/test_distance-%: \
  TEST_LIBS += $(patsubst %,-Xlinker --wrap=aniso_%,eigen cholesky polar singular_values)
$(BUILD)/tests/property/test_graded-%: TEST_LIBS += -Xlinker --wrap=aniso_portable_eigen

# The 32-bit build has no LAPACKE, so the linker drops the helpers that would need it.
REPLAY := $(BUILD)/tests/narrow/replay
NARROW_REPLAY := $(BUILD)/narrow/tests/narrow/replay
REPLAY_SUPPORT ?= $(BUILD)/libtestsupport.a
REPLAY_LIBS ?= $(ORACLE_LIBS)

$(REPLAY): $(call objects,tests/narrow/replay.c) $(REPLAY_SUPPORT) $(BUILD)/libaniso-portable.a
	$(call say,LD) mkdir -p $(@D) && $(LINK) -o $@ $^ $(REPLAY_LIBS) -lm

$(NARROW_REPLAY): FORCE
	@$(MAKE) -s $@ BUILD=$(BUILD)/narrow BACKEND=portable REPLAY_LIBS=-Wl,--gc-sections \
	  VARIANT_FLAGS='-m32 -ffunction-sections' \
	  REPLAY_SUPPORT='$(patsubst %,$(BUILD)/narrow/obj/tests/support/%.o,calls trial)'

RUN_SUITES = ANISO_BUILD='$(abspath $(BUILD))' ANISO_SEED='$(SEED)' ANISO_CASES='$(CASES)' \
  ANISO_CASE='$(CASE)' ANISO_SIZE='$(SIZE)' ANISO_FILTER='$(FILTER)' \
  $(PYTHON) tests/support/run_suites.py --jobs $(or $(JOBS),$(CORES)) $(if $(V),--verbose) \
  $(if $(FAIL_FAST),--fail-fast)

# $(call pytest,PYTHON): the setting that runs tests/python with it, on the package as it is built.
pytest = ANISO_PYTEST="env PYTHONPATH='$(abspath $(BUILD))/python:$(CURDIR)/tests/support' \
  HYPOTHESIS_STORAGE_DIRECTORY='$(abspath $(BUILD))/hypothesis' $(PYTEST_SETTINGS) '$(1)' -B -m pytest"
FIND_PEERS = tools/find-peers.sh '$(PYTHON)' '$(abspath $(BUILD)/peers)'

.PHONY: test test-peers test-kernels sanitize coverage accuracy

# Parts that are read after this one may still add to TEST_PREREQUISITES.
.SECONDEXPANSION:
test: $(KERNEL_SUITES) $(PROGRAM_SUITES) $(if $(SCRIPT_SUITES),all $$(TEST_PREREQUISITES))
test: $(if $(NARROW_SUITE),$(REPLAY) $(NARROW_REPLAY)) $(if $(PYTHON_SUITES),python)
test: ## run the tests (SUITE=, FILTER=, SEED= and CASES= narrow or widen them)
	@$(call pytest,$(PACKAGE_PYTHON)) $(RUN_SUITES) $(SCRIPT_SUITES) $(NARROW_SUITE) \
	  $(PYTHON_SUITES) $(KERNEL_SUITES) $(PROGRAM_SUITES)

test-peers: python ## run the Python tests beside conda-forge's PyTorch, pandas, scikit-learn and Dask
	@python=$$($(FIND_PEERS)) && $(call pytest,$$python) $(RUN_SUITES) \
	  $(call chosen,$(wildcard tests/python/peers/test_*.py)) $(PYTHON_SUITES)

test-kernels: $(KERNEL_SUITES) ## run the library's unit and property tests alone
	@$(RUN_SUITES) $(KERNEL_SUITES)

SANITIZERS := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all \
  -fno-omit-frame-pointer -DTESTS_SANITIZED

sanitize: ## run the tests under AddressSanitizer and UndefinedBehaviorSanitizer
	@ASAN_OPTIONS=abort_on_error=1:allocator_may_return_null=1 \
	  UBSAN_OPTIONS=abort_on_error=1:print_stacktrace=1 ANISO_VARIANT=sanitize \
	  $(MAKE) test BUILD=$(BUILD)/sanitize CFLAGS='-O1 -g' VARIANT_FLAGS='$(SANITIZERS)' \
	  CASES=$(or $(CASES),60) PYTEST_SETTINGS="ASAN_OPTIONS=detect_leaks=0 \
	  LD_PRELOAD=$$($(CC) -print-file-name=libasan.so)"

COVERED := $(BUILD)/coverage
# Atomic counters are ten times slower, so only the code that starts threads gets them.
COVERAGE_FLAGS := --coverage -fprofile-abs-path -DANISO_NO_CLONES -DTESTS_COUNTED \
  $$(if $$(findstring experiments/,$$@),-fprofile-update=atomic)

# Unoptimised, the portable suites are ten times slower, and reach little that the others do not.
coverage: export ANISO_PORTABLE_CASES = $(or $(CASES),50)
coverage: ## measure what the tests reach, and fail if it is too little
	@mkdir -p $(COVERED) && find $(COVERED) -name '*.gcda' -delete
	@ANISO_VARIANT=coverage $(MAKE) test BUILD=$(COVERED) CC=gcc CFLAGS='-O0 -g' \
	  VARIANT_FLAGS='$(COVERAGE_FLAGS)'
	@gcovr --root . --filter src/ --filter experiments/ --json $(COVERED)/coverage.json \
	  --html-details $(COVERED)/index.html $(COVERED)/obj/src $(COVERED)/obj/experiments \
	  $(COVERED)/obj/tests
	@$(PYTHON) tests/support/check_coverage.py $(COVERED)/coverage.json

accuracy: $(PROPERTY_SUITES) ## write reports/accuracy.md: worst ratios, beside LAPACKE's
	@ANISO_REPORT=1 $(MAKE) test-kernels SUITE=property/ V=1 CASES=$(or $(CASES),4000) \
	  >$(BUILD)/accuracy.log || { grep -A 20 ' failed at ' $(BUILD)/accuracy.log; exit 1; }
	@$(PYTHON) tests/support/accuracy_report.py $(BUILD)/accuracy.log reports/accuracy.md \
	  --seed $(or $(SEED),1) --compiler "$$($(CC) --version | head -n 1)" \
	  --blas "$$(pkg-config --modversion openblas)"
