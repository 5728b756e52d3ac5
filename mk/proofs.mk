# The proof gate. docs/proofs.md explains the variables.

PROOF_CACHE ?= $(BUILD)/proofs/cache
GATE_OPTIONS = $(JOBS:%=--jobs %) $(if $(filter 0,$(CACHE)),,--cache $(PROOF_CACHE))

.PHONY: prove proof-report
prove: ## prove the library with Frama-C WP (FILE=, FUNCTION=, CLAUSE=, SMOKE=0, CACHE=0)
	@python3 -B proofs/gate/prove.py $(GATE_OPTIONS) $(if $(FILE),--file '$(FILE)') \
	  $(if $(FUNCTION),--function '$(FUNCTION)') $(if $(CLAUSE),--clause '$(CLAUSE)') \
	  $(if $(PASS),--pass '$(PASS)') $(if $(DUMP),--dump '$(DUMP)') \
	  $(if $(filter 0,$(SMOKE)),--no-smoke) $(if $(FAIL_FAST),--fail-fast)

proof-report: ## prove, then write reports/proofs.md
	@python3 -B proofs/gate/prove.py $(GATE_OPTIONS) --report reports/proofs.md

MUTANTS = python3 -B proofs/gate/mutants.py --jobs $(or $(JOBS),$(CORES)) --cache $(PROOF_CACHE)

.PHONY: mutants test-gate
mutants: ## seed bugs, show which the proofs and the tests catch, and write reports/mutants.md
	@$(MUTANTS) --filter '$(FILTER)' --report reports/mutants.md

test-gate: ## check that the proof gate fails when it should
	@python3 -B -m unittest discover -s tests/gate
	@$(MUTANTS) --check
