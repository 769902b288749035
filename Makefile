PYTHON ?= python3
BIN := .venv/bin
COQ ?= $(shell coqtop -q -batch -ri Coquelicot.Rbar >/dev/null 2>&1 && echo --coq)

.PHONY: report test lint
.PRECIOUS: .venv/with-%

report: .venv/installed
	$(BIN)/python -m verify all $(COQ)

docs/report.png: reports/index.html
	chromium --headless --no-sandbox --hide-scrollbars --window-size=1280,740 --screenshot=$@ $<

test: .venv/with-test
	$(BIN)/python -m pytest -n 2 --dist loadgroup --no-loadscope-reorder

lint: .venv/with-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/with-%: .venv/installed
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@
