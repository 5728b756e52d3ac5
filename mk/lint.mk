# Formatting and static checks. FILES="a.c b.py" narrows them.

FILES ?= $(shell find setup.py spec src tests experiments proofs examples tools .ci -type f 2>/dev/null | sort)
LINT_C = $(filter %.c %.h %.cpp,$(FILES))
LINT_CXX = $(filter src/%.cpp,$(FILES))
LINT_SHELL = $(filter %.sh .ci/run,$(FILES))
LINT_PYTHON = $(filter %.py %.pyi,$(FILES))
LINT_PACKAGE = $(filter src/python/aniso/%,$(LINT_PYTHON))
LINT_TYPED = $(filter-out tests/% $(LINT_PACKAGE),$(LINT_PYTHON))
# Each folder of scripts is a program of its own, with its own module names.
MYPY = mypy --strict --ignore-missing-imports --cache-dir $(BUILD)/mypy
# A part adds the definitions that its sources need to TIDY_FLAGS.
TIDY = clang-tidy --quiet {} -- -std=c11 -D_XOPEN_SOURCE=700 -fopenmp $(INCLUDES) $(BLAS_CFLAGS) \
  $(TIDY_FLAGS)

.PHONY: lint format
lint: ## clang-format, clang-tidy, shellcheck, flake8 and mypy
	$(if $(LINT_C),@clang-format --dry-run --Werror $(LINT_C))
	$(if $(LINT_SHELL),@shellcheck -x $(LINT_SHELL))
	$(if $(LINT_PYTHON),@flake8 $(LINT_PYTHON))
	@$(foreach folder,$(sort $(dir $(LINT_TYPED))),$(MYPY) $(filter $(folder:./=setup)%,$(LINT_TYPED)) &&) true
	$(if $(LINT_PACKAGE),@$(MYPY) src/python/aniso)
	@printf '%s\n' $(filter %.c,$(FILES)) | xargs -r -P $(or $(JOBS),$(CORES)) -I{} $(TIDY)
	$(if $(LINT_CXX),@clang-tidy --quiet $(LINT_CXX) -- -std=c++17 $(INCLUDES))
	@echo 'lint: clean'

format: ## apply clang-format
	@clang-format -i $(LINT_C)
