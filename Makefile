PYTHON ?= python3
BIN = .venv/bin
# Each worker takes a run of neighbouring tests, which share a browser or a server.
PYTEST = $(BIN)/pytest --numprocesses logical --maxprocesses 8 --dist worksteal

.PHONY: demo test check lint

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

node_modules/installed: package.json
	npm install --silent --no-audit --no-fund
	touch $@

demo: .venv/installed
	mkdir -p build
	$(BIN)/debye learn demo/pages --examples demo/examples.json -o build/authors.json
	$(BIN)/debye show build/authors.json
	$(BIN)/debye extract build/authors.json demo/pages

test: .venv/installed
	$(PYTEST)

check: .venv/installed
	$(PYTEST) -m 'not served'

lint: .venv/installed node_modules/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	npm run --silent lint
