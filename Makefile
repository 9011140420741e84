PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/pip install --disable-pip-version-check --constraint constraints.txt
CONDA ?= $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))))
# For GPUs: make fairseq-env FAIRSEQ_TORCH='pytorch=*=cuda*'
FAIRSEQ_TORCH ?= pytorch=*=cpu*
APT := $(if $(filter 0,$(shell id -u)),,sudo) env DEBIAN_FRONTEND=noninteractive apt-get -qq

# $(call system,TEST,DEBIAN PACKAGE) installs the package unless the test finds it.
system = @$(1) >/dev/null 2>&1 || { command -v apt-get >/dev/null && $(APT) update && $(APT) install -y --no-install-recommends $(2) >/dev/null; } \
	|| { echo "Install your system's equivalent of the Debian package $(2), and try again." >&2; exit 2; }

.PHONY: help demo cpu-torch test test-all lint bench fairseq-env browser programs

help:
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/make \1\t\2/p' Makefile | expand -t 28

demo: $(VENV)/installed ## Load the sample papers, run the shipped systems and open the dashboard
	$(BIN)/sumscope demo $(ARGS)

# Its own requirements come later with Sumscope's, since PyTorch's index may lack the tested versions.
cpu-torch: | $(BIN)/python ## Install torch without CUDA. It must come first: make cpu-torch demo
	$(INSTALL) --no-deps --index-url https://download.pytorch.org/whl/cpu torch

test: $(VENV)/installed-dev node_modules/.installed browser ## Run the tests
	npm test --silent
	$(BIN)/pytest -n auto --dist loadfile -m "not outside and not label_studio" $(ARGS)

test-all: test test-outside test-label-studio ## Those, and the tests with fairseq, PostgreSQL, LaTeX, WordNet, Hugging Face and Label Studio

.PHONY: test-outside
test-outside: $(VENV)/installed-outside browser fairseq-env programs
	$(BIN)/pytest -n auto --dist loadfile -m outside $(ARGS)

.PHONY: test-label-studio
test-label-studio: $(VENV)/installed-dev browser .label-studio/bin/label-studio
	$(BIN)/pytest -m label_studio $(ARGS)

# Label Studio pins many packages, so it gets an environment of its own.
.label-studio/bin/label-studio:
	$(PYTHON) -m venv .label-studio
	.label-studio/bin/pip install --quiet --disable-pip-version-check label-studio==1.23.2

# Outside a folder called site-packages, Streamlit takes itself for a copy under development.
.PHONY: test-oldest-streamlit
test-oldest-streamlit: OLDEST := $(shell sed -n 's/^streamlit>=\([0-9.]*\).*/\1/p' requirements.txt)
test-oldest-streamlit: $(VENV)/installed-dev browser ## Run the dashboard's tests on the oldest Streamlit that is allowed
	$(BIN)/pip install --quiet --disable-pip-version-check --no-deps --upgrade --target $(VENV)/oldest/site-packages streamlit==$(OLDEST)
	PYTHONPATH=$(abspath $(VENV)/oldest/site-packages) $(BIN)/pytest -n auto --dist loadfile -m "not outside" tests/dashboard $(ARGS)

.PHONY: test-firefox
test-firefox: FIREFOX ?= $(firstword $(shell command -v firefox) firefox-esr)
test-firefox: $(VENV)/installed-dev $(VENV)/firefox-playwright ## Run the labelling tests in Firefox
	$(call system,command -v $(FIREFOX),firefox-esr)
	FIREFOX=$(FIREFOX) PYTHONPATH=$(abspath $(VENV)/firefox-playwright) $(BIN)/pytest tests/dashboard/test_labelling.py $(ARGS)

# Playwright 1.66 sends a WebDriver BiDi command that Firefox 157 does not know.
$(VENV)/firefox-playwright: | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check --target $@ playwright==1.58.0

lint: $(VENV)/installed-dev node_modules/.installed ## Run ruff, mypy, the import contract, Biome and tsc
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python .ci/payload_types.py > .ci/payloads.d.ts
	npm run lint --silent

bench: $(VENV)/installed-bench browser fairseq-env ## Measure speed beside other tools
	$(BIN)/python -m benchmarks $(ARGS)

fairseq-env: .fairseq/bin/fairseq-train ## Create the environment for `train seq2seq --backend fairseq`

$(BIN)/python:
	@$(PYTHON) -c 'import sys; (3, 11) <= sys.version_info < (3, 14) or sys.exit("Sumscope needs Python 3.11, 3.12 or 3.13, and this is %d.%d. Name one of those: make $(MAKECMDGOALS) PYTHON=python3.13" % sys.version_info[:2])'
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: requirements.txt constraints.txt pyproject.toml | $(BIN)/python
	$(INSTALL) --editable .
	@touch $@

extras-dev := dev
extras-bench := dev,bench
extras-outside := dev,postgres
$(VENV)/installed-%: requirements.txt constraints.txt pyproject.toml | $(BIN)/python
	$(INSTALL) --editable '.[$(extras-$*)]'
	@touch $@ $(VENV)/installed

# Only the checks of the dashboard's JavaScript need Node.
node_modules/.installed: package.json package-lock.json
	$(call system,command -v npm,npm)
	npm ci --no-audit --no-fund --loglevel=error
	@touch $@

browser: $(VENV)/installed-dev
	@test -n "$$CHROMIUM" || command -v chromium >/dev/null || command -v chromium-browser >/dev/null \
		|| command -v google-chrome >/dev/null \
		|| { grep -qs '^ID=debian' /etc/os-release && $(APT) update && $(APT) install -y --no-install-recommends chromium >/dev/null; } \
		|| $(BIN)/playwright install --with-deps chromium

programs:
	$(call system,kpsewhich booktabs.sty,texlive-latex-recommended)
	$(call system,{ command -v initdb || ls /usr/lib/postgresql/*/bin/initdb; },postgresql)
	$(call system,$(BIN)/python -c 'from engine.metrics.wordnet import wordnet_path as found; exit(not found())',wordnet-base)

# fairseq does not run on Python 3.11, so it trains in an environment of its own.
.fairseq/bin/fairseq-train:
	@test -n "$(CONDA)" || { \
		echo "fairseq comes from conda-forge, and there is no micromamba, mamba or conda on PATH." >&2; \
		echo "Install micromamba (https://mamba.readthedocs.io), then run 'make fairseq-env' again." >&2; \
		exit 2; }
	$(CONDA) create --yes --quiet --prefix "$(CURDIR)/.fairseq" --override-channels \
		--channel conda-forge fairseq=0.12.3 '$(FAIRSEQ_TORCH)'
