PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INDUCTION := $(BIN)/induction
CORE := $(VENV)/.core
EVERYTHING := $(VENV)/.everything
ALL_EXTRAS := browser,dask,dev,mark,pandas,parquet,s3,train

# Values reach the shell as environment variables, so that spaces, quotes and & in them stay text.
export SITE FROM URL OUT EXAMPLES SCHEMA
NEED_SITE = @test -n "$$SITE" || { echo "Name the site: make $@ SITE=name" >&2; exit 2; }
SOURCE = $${FROM:+"$$FROM"}

.PHONY: help demo induce apply nightly mark test lint bench score fit
.SILENT:

help: ## List these commands
	sed -n 's/^\([a-z]*\):.*## /make \1\t/p' $(MAKEFILE_LIST) | expand -t 16

demo: $(CORE) ## Induce and apply a bundled site, in build/demo
	rm -rf build/demo
	$(INDUCTION) demo build/demo

induce: $(CORE) ## SITE=x [FROM=path | URL=address] [SCHEMA=product] [EXAMPLES=file]: learn the site's wrapper
	$(NEED_SITE)
	# Status 3 is a crawl that met trouble, but saved pages.
	test -z "$$URL" || $(INDUCTION) crawl "$$SITE" --seed "$$URL" || test $$? = 3
	$(INDUCTION) induce "$$SITE" $(SOURCE) $${SCHEMA:+--schema "$$SCHEMA"} $${EXAMPLES:+--examples "$$EXAMPLES"}

apply: $(CORE) ## SITE=x [FROM=path] [OUT=file]: write a row for each page
	$(NEED_SITE)
	$(INDUCTION) apply "$$SITE" $(SOURCE) $${OUT:+-o "$$OUT"}

nightly: $(CORE) ## [SITE=x]: check and repair the wrappers
	$(INDUCTION) nightly $${SITE:+"$$SITE"}

mark: $(VENV)/.mark ## SITE=x [FROM=path]: teach fields by clicking
	$(NEED_SITE)
	$(INDUCTION) mark "$$SITE" $(SOURCE)

test: $(EVERYTHING) ## Run the tests; they need chromium and xsltproc
	$(BIN)/pytest -n auto

lint: $(EVERYTHING) ## Check style, types and layers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: $(VENV)/.bench ## [FROM=folder]: time it beside other extractors, and as work grows
	$(BIN)/python -m tests.benchmarks.speed "$${FROM:-corpora/news}"
	$(BIN)/python -m tests.benchmarks.scale "$${FROM:-corpora/news}"

score: $(CORE) ## [FROM=folder of labelled sites]: measure accuracy
	$(BIN)/python -m tests.benchmarks.score $(SOURCE)

fit: $(VENV)/.train ## FROM=folder of labelled sites: refit the learner's models
	@test -n "$$FROM" || { echo "Name the labelled sites: make fit FROM=folder" >&2; exit 2; }
	$(BIN)/python -m tests.fitting "$$FROM"

$(BIN)/python:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "induction needs Python 3.11 or newer")'
	$(PYTHON) -m venv $(VENV)

# Installing writes to standard error, so that `make apply > rows.jsonl` holds only rows.
install = echo "Installing into $(VENV) ..." >&2 && $(BIN)/python -m pip install --quiet -e "$(1)" >&2 && touch $@

$(CORE): pyproject.toml | $(BIN)/python
	$(call install,.)

$(EVERYTHING): pyproject.toml | $(BIN)/python
	$(call install,.[$(ALL_EXTRAS)])

$(VENV)/.mark $(VENV)/.bench $(VENV)/.train: $(VENV)/.%: pyproject.toml | $(BIN)/python
	$(call install,.[$*])
