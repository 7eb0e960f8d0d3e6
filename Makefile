# The front door. `make help` lists the targets.

PYTHON ?= python3
KEMPROOF = $(PYTHON) ./kemproof
VENV = .venv
TOOLS = $(VENV)/installed
PROVE = $(KEMPROOF) prove $(if $(VARIANT),--variant $(VARIANT)) $(ARGS)

.DEFAULT_GOAL := help
.NOTPARALLEL:
.PHONY: help prove prove-all prove-tamarin prove-coq record table test lint format clean

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-15s %s\n", $$1, $$2 }' Makefile
	@echo "VARIANT=sauth proves one variant alone. ARGS='--no-cache' passes options to kemproof prove."

prove: ## Install the provers that can be had, run them, and print the table
	@$(PROVE) --install any

prove-all: ## The same, with the slow tier
	@$(PROVE) --install any --slow

prove-tamarin: ## Prove with Tamarin; fail if it cannot be had
	@$(PROVE) --install any --prover tamarin

prove-coq: ## Prove with Coq; fail if it cannot be had
	@$(PROVE) --install any --prover coq

record: ## Prove both tiers, and write the verdicts to the proof record
	@$(PROVE) --install any --slow --update-record

table: ## Print the table from the record, with no prover
	@$(KEMPROOF) table

test: lint ## Linters, type checker, tests and proofs; downloads from package registries only
	@$(KEMPROOF) setup --registries-only
	$(VENV)/bin/python -m pytest
	@$(PROVE)

lint: $(TOOLS) ## Linters and type checker
	$(VENV)/bin/ruff check
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/mypy

format: $(TOOLS) ## Format the code
	$(VENV)/bin/ruff check --fix --select I
	$(VENV)/bin/ruff format

clean: ## Remove the tools that `make test` installed here
	rm -rf $(VENV) .mypy_cache .pytest_cache .ruff_cache .hypothesis dist

$(TOOLS): runner/requirements-dev.txt
	$(PYTHON) -m venv $(VENV) || { echo "On Debian: apt-get install python3-venv"; exit 1; }
	$(VENV)/bin/python -m pip install --quiet --disable-pip-version-check -r $<
	@touch $@
