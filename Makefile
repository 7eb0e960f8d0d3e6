# The front door. `make help` lists the targets.

PYTHON ?= python3
KEMPROOF = $(PYTHON) ./kemproof
VENV = .venv
TOOLS = $(VENV)/installed
PROVE = $(KEMPROOF) prove $(if $(PROTOCOL),--claims claims/$(PROTOCOL).toml) $(if $(VARIANT),--variant $(VARIANT)) $(ARGS)

CARGO ?= cargo
RUST_VERSION = $(shell sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
KEMTLS = $(CARGO) run --locked --quiet --package kemtls-cli --
PQWG = $(CARGO) run --locked --quiet --package pqwg-cli --
# Whether the run takes in one of these protocols.
with = $(if $(PROTOCOL),$(filter $(1),$(PROTOCOL)),all)
# The claims of a protocol with no table are attacked in the default tier, so it has only mutants here.
# The others' harmless mutants are ProVerif's.
TIGHT = mutant $(if $(call with,kemtls pq-wireguard),harmless) $(if $(call with,kemtls tls13),tight excuse) $(if $(call with,kemtls),finding)
# A macro declares these modules, so `cargo fmt` does not find them.
FORMAT_LISTED = rustfmt --edition 2024 $(wildcard extracted/native/algorithms/src/*/*.rs)
BENCH = --manifest-path bench/Cargo.toml
BENCH_RESULTS = bench/results
FUZZ_SECONDS ?= 600
FUZZ_TARGETS ?= $(basename $(notdir $(wildcard fuzz/targets/*.rs)))

.DEFAULT_GOAL := help
.NOTPARALLEL:
.PHONY: help prove prove-all prove-tamarin prove-proverif prove-coq prove-easycrypt prove-tight report extract record table bench constant-time demo vectors fuzz test test-python test-rust lint lint-python lint-rust format clean rust

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-15s %s\n", $$1, $$2 }' Makefile
	@echo "PROTOCOL=pq-wireguard proves one protocol, and VARIANT=sauth one variant alone."
	@echo "ARGS='--no-cache' passes options to kemproof prove."

prove: ## Install the provers that can be had, run them, and print the table
	@$(PROVE) --install any

prove-all: ## The same, with the slow tier
	@$(PROVE) --install any --slow

prove-tamarin: ## Prove with Tamarin; fail if it cannot be had
	@$(PROVE) --install any --prover tamarin

prove-proverif: ## Prove with ProVerif; fail if it cannot be had
	@$(PROVE) --install any --prover proverif

prove-coq: ## Prove with Coq; fail if it cannot be had
	@$(PROVE) --install any --prover coq

prove-easycrypt: ## Check the computational proofs with EasyCrypt; fail if it cannot be had
	@$(PROVE) --install any --prover easycrypt

prove-tight: ## Attack each stronger claim, dropped excuse and mutant, then prove Tamarin's equivalences
	@$(PROVE) --install any --prover tamarin --slow $(foreach kind,$(TIGHT),--only '*/$(kind)/*')
	@$(if $(call with,kemtls),$(PROVE) --install any --prover tamarin --slow --only '*/deniability/*')

extract: rust ## Write the roles from the specification, and the lemmas from the claims
	@$(KEMPROOF) extract $(ARGS)

record: ## Prove both tiers, and write the verdicts to the proof record
	@$(PROVE) --install any --slow --update-record

table: ## Print the table from the record, with no prover
	@$(KEMPROOF) table

report: ## Write report.html: the table, its evidence, and a chart of each attack
	@$(KEMPROOF) report $(addprefix --bench ,$(wildcard $(BENCH_RESULTS)/bench.json))

bench: rust ## Time our code beside its peers; QUICK=1 takes fewer samples, and PARTS=cpu one part
	@$(if $(filter-out proofs,$(or $(PARTS),$(if $(TARGETS),proofs,all))),$(CARGO) build --locked --release $(BENCH) --target-dir target)
	@PYTHONPATH=runner:bench $(PYTHON) -m kembench --programs target/release --output $(BENCH_RESULTS) \
	  $(if $(filter-out 0,$(QUICK)),--quick) $(addprefix --part ,$(PARTS)) $(addprefix --target ,$(TARGETS)) \
	  $(if $(PATCHES),--patches '$(PATCHES)') $(addprefix --mutants ,$(MUTANTS)) $(addprefix --rlwekex ,$(RLWEKEX))

constant-time: rust ## Look for branches and addresses that depend on secrets in our KEMs and prover; needs Valgrind
	@command -v valgrind > /dev/null || { echo "This needs Valgrind. On Debian: apt-get install valgrind" >&2; exit 1; }
	@$(CARGO) build --locked --quiet --profile valgrind --package constant-time --target-dir target
	@valgrind --quiet --error-limit=no --num-callers=50 --suppressions=extracted/native/constant-time/public.supp \
	  --log-file=target/valgrind/log target/valgrind/constant-time || { echo "Valgrind's reports are in target/valgrind/log" >&2; exit 1; }

demo: rust ## Run the variants of KEMTLS, TLS 1.3 and BCNS15, each way of enrolment, and PQ-WireGuard over loopback, and show each message
	@$(KEMTLS) demo
	@echo
	@$(PQWG) demo

vectors: rust ## Check the test vectors of KEMTLS, PQ-WireGuard and BCNS15, of proofs of possession and of enrolment
	@$(KEMTLS) vectors check
	@$(KEMTLS) vectors check vectors/kemtls-hybrid.json
	@$(KEMTLS) vectors check vectors/ml-kem-pop.json
	@$(KEMTLS) vectors check vectors/enrolment.json
	@$(KEMTLS) vectors check vectors/bcns15.json
	@$(PQWG) vectors check

test: lint test-rust test-python ## Linters, type checker, tests and proofs; downloads from package registries only
	@$(PROVE)

test-python: $(TOOLS) ## The runner's tests, on the provers that can be had
	@$(KEMPROOF) setup --registries-only
	$(VENV)/bin/python -m pytest -m 'not alone' --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder
	$(VENV)/bin/python -m pytest -m alone

test-rust: rust ## The tests of the specification and the implementation
	$(CARGO) test --locked --workspace --all-features
	$(CARGO) test --locked $(BENCH) --target-dir target --package emulated-link

fuzz: rust ## Run each fuzz target for FUZZ_SECONDS; needs `cargo install cargo-fuzz`
	for target in $(FUZZ_TARGETS); do \
	  $(CARGO) fuzz run --sanitizer none $$target -- -max_total_time=$(FUZZ_SECONDS) -timeout=10 || exit; \
	done

lint: lint-python lint-rust ## Linters and type checker

lint-python: $(TOOLS)
	$(VENV)/bin/ruff check
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/mypy

lint-rust: rust
	$(CARGO) fmt --all --check
	$(FORMAT_LISTED) --check
	$(CARGO) clippy --locked --workspace --all-targets --all-features -- -D warnings
	$(CARGO) clippy --locked --package kemtls-algorithms --all-targets -- -D warnings
	$(CARGO) fmt --manifest-path fuzz/Cargo.toml --check
	$(CARGO) clippy --locked --manifest-path fuzz/Cargo.toml --target-dir target -- -D warnings
	$(CARGO) fmt $(BENCH) --all --check
	$(CARGO) clippy --locked $(BENCH) --target-dir target --workspace --all-targets -- -D warnings

format: $(TOOLS) rust ## Format the code
	$(VENV)/bin/ruff check --fix --select I
	$(VENV)/bin/ruff format
	$(CARGO) fmt --all
	$(FORMAT_LISTED)
	$(CARGO) fmt --manifest-path fuzz/Cargo.toml
	$(CARGO) fmt $(BENCH) --all

rust:
	@found=$$($(CARGO) --version 2>/dev/null | cut -d ' ' -f 2); \
	oldest=$$(printf '%s\n' "$(RUST_VERSION)" "$${found:-0}" | sort -t . -k 1,1n -k 2,2n -s | head -n 1); \
	[ "$$oldest" = "$(RUST_VERSION)" ] || { \
	  echo "This needs Rust $(RUST_VERSION) or newer, and found $${found:-none}. Get it with rustup: https://rustup.rs"; \
	  echo "make prove needs no Rust, unless the specification has changed."; exit 1; } >&2

clean: ## Remove what `make test` installed and built here
	rm -rf $(VENV) .mypy_cache .pytest_cache .ruff_cache .hypothesis dist target fuzz/target

$(TOOLS): runner/requirements-dev.txt
	$(PYTHON) -m venv $(VENV) || { echo "On Debian: apt-get install python3-venv"; exit 1; }
	$(VENV)/bin/python -m pip install --quiet --disable-pip-version-check -r $<
	@touch $@
