# Settings and shared rules. Each part of the project keeps its own rules in mk/.
# `make help` lists the targets.

VERSION := $(shell sed -n 's/^.define ANISO_VERSION "\(.*\)"/\1/p' src/include/aniso/status.h)
BACKEND ?= openblas
BUILD ?= build
CFLAGS ?= -O3 -g

ifeq ($(filter $(BACKEND),openblas portable),)
$(error BACKEND is '$(BACKEND)'; it must be openblas or portable)
endif

# `make clean` empties BUILD.
ifneq ($(findstring $(subst //,/,^$(abspath $(BUILD))/),^$(CURDIR)/),)
$(error BUILD is '$(BUILD)'; it must name a folder that does not hold the source)
endif

WARNINGS := -Wall -Wextra -Wconversion $(if $(filter 1,$(WERROR)),-Werror)
INCLUDES := -Isrc/include -Isrc -Iexperiments -Itests -I.
# These come after CFLAGS: the accuracy of the kernels rests on IEEE operations as written.
STRICT_MATH := -fno-fast-math -ffp-contract=off -fno-math-errno
# VARIANT_FLAGS carries sanitizers or coverage; a rule sets OBJECT_FLAGS for its own objects.
COMPILE = $(CC) -std=c11 -D_XOPEN_SOURCE=700 $(INCLUDES) $(CPPFLAGS) $(WARNINGS) $(CFLAGS) \
  $(STRICT_MATH) $(VARIANT_FLAGS)
LINK = $(CC) $(CFLAGS) $(VARIANT_FLAGS) $(LDFLAGS)

# $(call objects,SOURCES)
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
# $(call record,TEXT): a recipe that touches its target only when TEXT changes.
record = @mkdir -p $(@D); echo '$(subst ','\'',$(1))' | cmp -s - $@ || \
  echo '$(subst ','\'',$(1))' >$@
# $(call say,WHAT): one short line for each step; V=1 shows the commands.
say = $(if $(V),,@echo '  $(1) $@';)

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all setup help clean distclean FORCE

# Use JOBS cores, or all of them, unless there are several goals to run in order.
CORES := $(shell nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)
WORK_GOALS := $(filter-out setup,$(MAKECMDGOALS))
ifeq ($(MAKELEVEL)$(word 2,$(WORK_GOALS)),0)
MAKEFLAGS += -j$(or $(JOBS),$(CORES))
endif
MAKEFLAGS += --no-print-directory

setup: ## install the missing Debian packages: for the goals named with it, or else for all
	@BACKEND=$(BACKEND) tools/setup.sh $(WORK_GOALS)

# The parts ask the compiler and OpenBLAS about themselves as they are read. So in `make setup test`,
# a second make reads them, once the packages are there.
ifneq ($(filter setup,$(MAKECMDGOALS)),)
.NOTPARALLEL:
.PHONY: $(WORK_GOALS)
$(WORK_GOALS): setup
	@$(MAKE) $@
else

all: ## build the libraries and both programs under build/ (BACKEND=portable needs only libm)

$(BUILD)/obj/flags: FORCE
	$(call record,$(COMPILE))

$(BUILD)/obj/%.o: %.c $(BUILD)/obj/flags
	@mkdir -p $(@D)
	$(call say,CC) $(COMPILE) $(OBJECT_FLAGS) -MMD -MP -c $< -o $@

# A part uses the variables of those before it.
PARTS := library cli python model lab test fuzz proofs bench error_report lint install
include $(wildcard $(PARTS:%=mk/%.mk))
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)

help: ## list the targets
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/\1|\2/p' Makefile mk/*.mk | \
	  awk -F'|' '{ printf "  %-14s %s\n", $$1, $$2 }'

clean: ## remove everything that was built, but keep the trained runs
	rm -rf $(filter-out $(BUILD)/runs,$(wildcard $(BUILD)/*))

distclean: ## remove the trained runs too
	rm -rf $(BUILD)

endif
