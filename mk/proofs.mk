# The proof gate. docs/proofs.md explains the variables.

PROOF_CACHE ?= $(BUILD)/proofs/cache
GATE_OPTIONS = --jobs $(or $(JOBS),$(CORES)) $(if $(filter 0,$(CACHE)),,--cache $(PROOF_CACHE))

.PHONY: prove proof-report
prove: ## prove the library with Frama-C WP (FILE=, FUNCTION=, CLAUSE=, SMOKE=0, CACHE=0)
	@python3 -B proofs/gate/prove.py $(GATE_OPTIONS) $(if $(FILE),--file '$(FILE)') \
	  $(if $(FUNCTION),--function '$(FUNCTION)') $(if $(CLAUSE),--clause '$(CLAUSE)') \
	  $(if $(PASS),--pass '$(PASS)') $(if $(DUMP),--dump '$(DUMP)') \
	  $(if $(filter 0,$(SMOKE)),--no-smoke)

proof-report: ## prove, then write reports/proofs.md
	@python3 -B proofs/gate/prove.py $(GATE_OPTIONS) --report reports/proofs.md
