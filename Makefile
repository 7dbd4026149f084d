# soulread needs Python 3.11 or 3.12. Choose one with `make run PYTHON=/path/to/python`.
PYTHON ?= $(shell for name in python3 python3.12 python3.11; do \
	$$name -c 'import sys; sys.exit(sys.version_info[:2] not in [(3, 11), (3, 12)])' 2>/dev/null \
	&& echo $$name && break; done)
BIN := .venv/bin
VERL := 0.9.1
READY := .venv/.ready
# Two files at a time, on one thread each.
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

# DVC starts each stage as `python`, which must be this environment's.
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: run test test-slow test-verl lint docs packaged lock verl bench

# The stages of `dvc repro`, side by side. Both write the same files.
run: $(READY)
	$(BIN)/soulread run
	@echo "The results are in reports/index.html."

test: $(READY)
	$(PYTEST) -m "not slow"

test-slow: $(READY)
	$(PYTEST) -m "slow and not verl"

# verl, Ray and vLLM on a CPU. A skipped test says why.
test-verl: $(READY) verl
	$(PYTEST) -m verl -rs tests/verl $(ARGS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(READY)
	$(BIN)/python -m soulread.settings.reference docs/params.md

# After `make run`: renews the trained agents that come with the package. ARGS may name another workspace.
packaged: $(READY)
	$(BIN)/python -m soulread.workflow.packaging $(ARGS)

# `make bench ROWS="rlcard cold"` measures only those rows.
bench: .venv-bench/.ready
	.venv-bench/bin/python -m benchmarks $(ROWS)

# The peers stay out of .venv, and so out of the lock file. Their environment sees it through a .pth file.
SITE := -c 'import sysconfig; print(sysconfig.get_path("purelib"))'
.venv-bench/.ready: $(READY)
	$(BIN)/python -m venv --without-pip .venv-bench
	echo "import site; site.addsitedir('$$($(BIN)/python $(SITE))')" > "$$(.venv-bench/bin/python $(SITE))/soulread-venv.pth"
	.venv-bench/bin/python -m pip install --quiet --constraint requirements.lock --editable '.[bench]'
	touch $@

# verl pins its own torch and transformers, so it gets an environment of its own, of about 10 GB.
verl: .venv-verl/.ready

.venv-verl/.ready: requirements-verl.lock
	test -x .venv-verl/bin/pip || $(PYTHON) -m venv .venv-verl
	@echo "Installing verl and vLLM, which takes about 7 minutes."
	.venv-verl/bin/pip install --quiet --constraint $< 'verl[vllm]==$(VERL)'
	touch $@

# Pins what is installed in .venv. torch loses its build tag, so that each machine gets its own build.
lock:
	$(BIN)/pip freeze --exclude-editable | sed 's/+cpu$$//' | grep -Ev '^(nvidia-|cuda-|triton=)' > requirements.lock

$(READY): requirements.lock pyproject.toml
	@test -n "$(PYTHON)" || { echo "soulread needs Python 3.11 or 3.12; neither is on the PATH." >&2; exit 2; }
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.lock
	$(BIN)/pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@
