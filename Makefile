PYTHON ?= python3
VENV ?= .venv
DATA ?= data
WORK ?= work
REPORTS ?= reports
JOBS ?= 2
TEXT ?= Мост собран из прочной стали.

BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c requirements.lock
RECIPE := $(BIN)/python -m experiments

# Exported, not pasted into a command, so that quotes and dollars in the text stay text.
override TEXT := $(value TEXT)
export TEXT

.PHONY: tag install test lint lock demo data models compare morphorueval three-taggers refit \
	syntax-ablation coref bench

tag: install ## Install, and tag TEXT
	@printf '%s\n' "$$TEXT" | $(BIN)/ensemble tag --to table

install: $(VENV)/.installed

$(VENV)/.installed: pyproject.toml requirements.lock
	$(PYTHON) -m venv $(VENV)
	$(PIP) -e .
	@touch $@

$(VENV)/.extra-%: $(VENV)/.installed
	$(PIP) -e '.[$*]'
	@touch $@

test: $(VENV)/.extra-dev ## With ENSEMBLE_DATA=folder, the corpus tests too
	$(BIN)/python -m pytest -q

lint: $(VENV)/.extra-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

lock: ## Needs uv
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--extra dev pyproject.toml -o requirements.lock

demo: install ## A report on a small sample, with no download
	$(BIN)/ensemble compare experiments/demo/sample.conllu -o '$(REPORTS)/demo'

data: $(VENV)/.extra-data ## Download the corpora, or copy them from SOURCE=folder
	$(RECIPE).data '$(DATA)' --source '$(SOURCE)'

models: $(VENV)/.extra-train ## Train the shipped models; run it again to resume
	$(BIN)/python -c 'import ru_core_news_lg' || $(BIN)/python -m spacy download ru_core_news_lg
	$(RECIPE).models '$(DATA)' '$(WORK)' --jobs $(JOBS)
	$(RECIPE).coref '$(DATA)' --ship

compare: install ## The accuracy tables, and reports in REPORTS
	$(RECIPE).accuracy treebanks '$(DATA)' --work '$(WORK)' --reports '$(REPORTS)'

morphorueval: install
	$(RECIPE).accuracy morphorueval '$(DATA)' --work '$(WORK)'

three-taggers: install ## On a National Corpus sample: GOLD=file or folder
	@test -n '$(GOLD)' || { echo 'name the gold: make three-taggers GOLD=sample.xhtml' >&2; exit 2; }
	$(RECIPE).accuracy three-taggers '$(GOLD)' --work '$(WORK)'

refit: $(VENV)/.extra-train ## What other members add to the selector; after `make models`
	$(RECIPE).refit '$(DATA)' '$(WORK)'

syntax-ablation: $(VENV)/.extra-train
	$(RECIPE).syntax_ablation '$(DATA)' '$(WORK)' --jobs $(JOBS)

coref: install
	$(RECIPE).coref '$(DATA)' --jobs $(JOBS)

bench: install ## PARTS=presets,start chooses some
	$(RECIPE).bench '$(DATA)' --parts '$(PARTS)'
