PYTHON ?= python3
BIN := .venv/bin
COMPILED := $(shell find src -name '*.pxd')
COMPILER_INPUT := setup.py $(COMPILED) $(wildcard $(COMPILED:.pxd=.py) src/linksift/native/*.h)

.PHONY: demo test test-generators test-uncompiled test-wheel test-lowest test-git test-sdist lint bench clean

demo: .venv/built
	$(BIN)/linksift examples/page.html --base https://tea.example.com/guides/sencha --to table

test: .venv/built .venv/with-test
	$(BIN)/pytest

# Installs the real site generators, builds the test sites, and compares them with their records.
# ARGS="--record hugo" rewrites the records of one generator.
test-generators: .venv/built .venv/with-test
	$(BIN)/python -m tests.checking.layouts.oracle $(ARGS)
	$(BIN)/pytest tests/checking/layouts/test_recorded_sites.py

# The scanners once more as plain Python, from a copy of the source that has no binaries.
test-uncompiled: .venv/built .venv/with-test
	rm -rf build/uncompiled && mkdir -p build/uncompiled && cp -R src/linksift build/uncompiled/
	find build/uncompiled -name '*.so' -delete
	PYTHONPATH=build/uncompiled $(BIN)/linksift --version | grep 'not compiled'
	PYTHONPATH=build/uncompiled $(BIN)/pytest tests/native tests/model tests/urls tests/formats

# Each installs linksift for $(PYTHON) outside the checkout, and tests it there. The tool says how.
test-wheel test-lowest: $(BIN)/uv
	$(BIN)/python tools/try_install.py $(@:test-%=%) $(PYTHON)

test-git test-sdist: $(BIN)/uv .venv/built .venv/with-test
	$(BIN)/python tools/try_install.py $(@:test-%=%) $(PYTHON)

lint: .venv/built .venv/with-test .venv/with-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict src
	$(BIN)/lint-imports

bench: .venv/built .venv/with-bench
	@echo "Ready. docs/performance.md lists the benchmarks and their commands."

clean:
	rm -rf .venv build src/*.egg-info
	find src -name '*.so' -delete

$(BIN)/python:
	$(PYTHON) -m venv .venv

$(BIN)/uv: | $(BIN)/python
	$(BIN)/pip install --quiet uv

.venv/built: pyproject.toml $(COMPILER_INPUT) | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	@touch $@

# The libraries of one extra, without building linksift again.
.venv/with-%: pyproject.toml | $(BIN)/python
	$(BIN)/python tools/requirements.py $* > $@.txt
	$(BIN)/pip install --quiet --requirement $@.txt
	@touch $@
