# Every target sets up .venv by itself. `make help` lists them.
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

# Passed through the environment, so that a glob or a quote in them stays text.
export SUITE ONLY AGAINST THRESHOLD
CASES := $${SUITE:+"$$SUITE"} $${ONLY:+--only "$$ONLY"}
BASELINE := $$(git log -1 --format=%H -- bench/BASELINE)

.PHONY: help bench report check play peers test lint microbench baseline calibrate reference \
	constraints clean

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / {printf "  make %-12s %s\n", $$1, $$2}' Makefile

bench: .venv/has-lab ## Race the solvers and write a report; takes SUITE= and ONLY=
	@$(BIN)/solverlab bench $(CASES)

report: .venv/has-lab ## Rebuild the report of the newest run
	@$(BIN)/solverlab report

check: .venv/has-lab ## Fail on slower code; takes SUITE=, ONLY=, AGAINST= and THRESHOLD=
	@$(BIN)/solverlab check $(CASES) --against "$${AGAINST:-$(BASELINE)}" --threshold "$${THRESHOLD:-2%}"

play: .venv/has-lab ## Open the playground in a browser
	@$(BIN)/solverlab play

peers: .venv/has-peers ## Install the other libraries and race them; takes ONLY=
	@$(BIN)/solverlab bench peers $${ONLY:+--only "$$ONLY"}

test: .venv/has-dev .venv/has-pytests ## Run the tests
	$(BIN)/python -m pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile

lint: .venv/has-dev ## Check style and types
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	bash .ci/types

microbench: .venv/has-dev ## Time each solver with pytest-benchmark and save a CSV; takes ONLY=
	$(BIN)/python -m pytest tests/benchmarks --benchmark-enable --benchmark-max-time=0.3 \
		--benchmark-columns=median,iqr,rounds --benchmark-sort=name $${ONLY:+--only "$$ONLY"}

baseline: .venv/has-lab ## Rewrite bench/BASELINE, which moves what `make check` compares with
	@$(BIN)/python -m tools.baseline

calibrate: .venv/has-dev ## Measure how often check and bench are wrong on a busy machine; takes TRIALS=
	@$(BIN)/python -m tools.calibrate $(TRIALS)

reference: .venv/has-peers ## Measure the reference run in results/reference again
	@$(BIN)/python -m tools.reference

constraints: ## Pin the newest versions of all dependencies
	$(PYTHON) -m venv --clear .venv/pins
	.venv/pins/bin/python -m pip install --quiet -e '.[dev,peers,cluster]'
	.venv/pins/bin/python -m pip list --format=freeze --exclude solverlab --exclude pip \
		--exclude setuptools > constraints.txt
	rm -rf .venv/pins

clean: ## Remove the environment and the tools' caches, never results/
	rm -rf .venv dist .benchmarks .hypothesis .mypy_cache .pytest_cache .ruff_cache
	find bench examples solverlab solvers tests tools -name __pycache__ -prune -exec rm -rf {} +

.venv/has-lab: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed; name one with PYTHON=")'
	@echo "Installing into .venv ..."
	@$(PYTHON) -m venv .venv
	@$(PIP) -e .
	@touch $@

# Projects' environments for the tests, each with an older pytest and nothing else.
.venv/has-pytests: .venv/has-dev
	@for version in 7 8; do $(BIN)/python -m venv --clear --without-pip .venv/pytest$$version && \
		$(BIN)/python -m pip --python .venv/pytest$$version/bin/python install --quiet \
		--disable-pip-version-check "pytest==$$version.*"; done
	@touch $@

# One at a time: a library with no wheel for this Python is skipped, and its races with it.
.venv/has-peers: .venv/has-lab
	@echo "Installing the peers ..."
	@for peer in $$($(BIN)/python -c "import tomllib; \
		print(*tomllib.load(open('pyproject.toml', 'rb'))['project']['optional-dependencies']['peers'])"); do \
		$(PIP) "$$peer" > /dev/null 2>&1 || echo "$$peer cannot be installed here, so it will not race"; done
	@touch $@

.venv/has-%: .venv/has-lab
	@echo "Installing the $* extra ..."
	@$(PIP) -e '.[$*]'
	@touch $@
