# The benchmark; docs/benchmarks.md describes it.
#   ROWS='kl-* root-64/1'     only these rows, printed and not written to the report
#   PYTHON=PATH               a Python with the peers of tools/find-peers.sh
#   CURRENT_OPENBLAS=PREFIX   a second OpenBLAS to time; empty for none

BENCH := $(BUILD)/bench
BENCH_DATA = $(or $(ANISO_DATA),/usr/share/datasets/fashion-mnist)
EIGEN_CFLAGS ?= $(patsubst -I%,-isystem %,$(shell pkg-config --silence-errors --cflags eigen3))
CURRENT_OPENBLAS ?= $(if $(shell command -v micromamba),$(BENCH)/openblas)
CURRENT_WORKER := $(if $(CURRENT_OPENBLAS),$(BENCH)/current/bench/worker-openblas)
WORKER_OBJECTS := $(call objects,experiments/bench/worker.c experiments/bench/works.c \
  src/program/random.c) $(MODEL_OBJECTS)

$(BENCH)/worker-openblas $(BENCH)/worker-portable: $(BENCH)/worker-%: $(WORKER_OBJECTS) \
  $(BUILD)/libaniso-%.a
	@mkdir -p $(@D)
	$(call say,LD) $(LINK) -o $@ $^ $(MODEL_LIBS) $(LIBS_$*)

$(BENCH)/eigen.o: experiments/bench/eigen.cpp experiments/bench/worker.h
	@mkdir -p $(@D)
	$(call say,CXX) $(CXX) -std=c++17 -O3 -march=native -DNDEBUG $(INCLUDES) $(EIGEN_CFLAGS) -c $< -o $@

$(BENCH)/worker-eigen: $(BENCH)/eigen.o $(call objects,experiments/bench/worker.c src/kernels/common/status.c)
	$(call say,LD) $(CXX) -o $@ $^

$(BENCH)/openblas/include/cblas.h:
	$(call say,GET) micromamba create --yes --quiet --prefix $(abspath $(BENCH)/openblas) \
	  --override-channels --channel conda-forge openblas

CURRENT_PREFIX = $(abspath $(CURRENT_OPENBLAS))
ifneq ($(CURRENT_WORKER),)
$(CURRENT_WORKER): $(CURRENT_OPENBLAS)/include/cblas.h FORCE
	@$(MAKE) -s $@ BUILD=$(BENCH)/current CURRENT_OPENBLAS= BLAS_CFLAGS=-I$(CURRENT_PREFIX)/include \
	  BLAS_LIBS='-L$(CURRENT_PREFIX)/lib -Wl,-rpath,$(CURRENT_PREFIX)/lib -lopenblas'
endif

.PHONY: bench bench-programs
bench-programs: all python $(addprefix $(BENCH)/worker-,openblas portable eigen) $(CURRENT_WORKER)

bench: bench-programs ## time aniso beside its peers and write reports/performance.md (ROWS= picks rows)
	@python=$$($(FIND_PEERS)) && \
	  PYTHONPATH='$(abspath $(BUILD))/python' "$$python" -B experiments/bench/bench.py \
	  --build '$(BUILD)' --data '$(BENCH_DATA)' --report reports/performance.md --rows '$(ROWS)' \
	  $(if $(CURRENT_WORKER),--current $(CURRENT_WORKER) --openblas $(CURRENT_PREFIX)/lib/libopenblas.so)
