# libFuzzer, with ASan and UBSan, on each reader.
#   READER=NAME       one of tests/fuzz/fuzz_NAME.c alone
#   FUZZ_SECONDS=N    the time for each
# The corpus grows in $(BUILD)/fuzz/corpus/, and an input that fails is left in $(BUILD)/fuzz/.

FUZZ_CC ?= clang
FUZZ_SECONDS ?= 60
FUZZ_READERS := $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_CHOSEN := $(or $(READER),$(FUZZ_READERS))
FUZZ_FLAGS := -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all

.PHONY: fuzz fuzz-readers
fuzz: ## fuzz each reader for FUZZ_SECONDS (READER= chooses one)
	$(if $(filter-out $(FUZZ_READERS),$(FUZZ_CHOSEN)),$(error READER must be one of: $(FUZZ_READERS)))
	@$(MAKE) BUILD=$(BUILD)/fuzz BACKEND=portable CC=$(FUZZ_CC) CFLAGS='-O1 -g' \
	  VARIANT_FLAGS='$(FUZZ_FLAGS)' fuzz-readers

fuzz-readers: $(FUZZ_CHOSEN:%=run-fuzz-%)

run-fuzz-%: $(BUILD)/fuzz_% FORCE
	@mkdir -p $(BUILD)/corpus/$*
	@$< -max_total_time=$(FUZZ_SECONDS) -timeout=60 -artifact_prefix=$(BUILD)/$*- \
	  $(BUILD)/corpus/$* tests/fuzz/seeds/$* >$(BUILD)/$*.log 2>&1 || \
	  { tail -n 60 $(BUILD)/$*.log; exit 1; }
	@echo "fuzz $*: $$(tail -n 1 $(BUILD)/$*.log)"

$(BUILD)/fuzz_%: $(call objects,tests/fuzz/fuzz_%.c tests/fuzz/support.c) $(IO_OBJECTS)
	$(call say,LD) $(LINK) -fsanitize=fuzzer -o $@ $(filter %.o,$^) $(filter %.a,$^) $(FUZZ_LIBS) \
	  $(IO_LIBS)
