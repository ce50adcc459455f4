# Every target makes its own environment in .venv. Name another Python with PYTHON=python3.13.
PYTHON ?= python3
BIN := .venv/bin
RUNTIME := .venv/.runtime
DEV := .venv/.dev

.PHONY: help play demo run test lint docs bench

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-12s %s\n", $$1, $$2 }' Makefile

play: $(RUNTIME) ## Fight the bot, with no Discord
	@$(BIN)/wingover play

demo: $(RUNTIME) ## Play a short battle in each system, and write its maps
	@$(BIN)/wingover demo

run: $(RUNTIME) ## Run the bot; needs DISCORD_TOKEN
	@exec $(BIN)/wingover serve

test: $(DEV) ## Run the tests; also on PostgreSQL if WINGOVER_TEST_POSTGRES is a server's URL
	$(BIN)/python -m pytest -q -n auto

lint: $(DEV) ## Check style, types and the direction of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(RUNTIME) ## Write docs/commands.md from the commands' declarations
	$(BIN)/python -X utf8 -m bot.reference > docs/commands.md

bench: $(DEV) ## Measure searches, sight, drawing, load and memory
	$(BIN)/python -m benchmarks.search
	$(BIN)/python -m benchmarks.sight
	$(BIN)/python -m benchmarks.fog
	$(BIN)/python -m benchmarks.on_foot
	$(BIN)/python -m benchmarks.drawing
	$(BIN)/python -m benchmarks.encoding
	$(BIN)/python -m benchmarks.load
	$(BIN)/python -m benchmarks.memory

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Wingover needs Python 3.11 or later. Name one: make PYTHON=python3.12 ...")'
	$(PYTHON) -m venv .venv

$(RUNTIME): pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r requirements.txt -e .
	@touch $@

$(DEV): requirements-dev.txt $(RUNTIME)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r requirements-dev.txt
	@touch $@

.PHONY: gallery
gallery: $(RUNTIME) ## Draw docs/gallery.md again
	$(BIN)/python -m docs.gallery.build

.PHONY: soak
soak: $(DEV) ## Kill the real bot at random among faults: SOAK_RUNS (10) runs of 50 kills on each database. SOAK_SEED repeats them
	SOAK_KILLS=50 SOAK_RUNS=$${SOAK_RUNS:-10} SOAK_SEED=$${SOAK_SEED:-$$$$} $(BIN)/python -m pytest -q -rP --show-capture=stdout tests/bot/discord_app/test_faults.py -k storm

.PHONY: bench-baseline
bench-baseline: $(DEV) ## Compare the searches with a plain one; takes some minutes
	$(BIN)/python -m benchmarks.search baseline

.PHONY: bench-release
bench-release: $(DEV) ## Measure today's code and release 1.0.0 turn about; takes some minutes
	$(BIN)/python -m benchmarks.against_release
