# aniso-lab: the experiments, their figures and the reproduction report.

PRESET ?= quick
# `study` includes the runs of `paper`, so the two share a folder.
RUNS ?= $(BUILD)/runs/$(patsubst study,paper,$(basename $(notdir $(PRESET))))

LAB_FOLDERS := $(addprefix experiments/,config dynamics runs analysis figures report tight lab)
LAB_SOURCES := $(filter-out %/main.c,$(wildcard $(LAB_FOLDERS:%=%/*.c)))
LAB_PRESETS := $(wildcard experiments/presets/*.ini)
LAB_OBJECTS := $(call objects,$(LAB_SOURCES)) $(BUILD)/obj/built_in.o
LAB_LIBS := -linih -ljansson -lz -fopenmp -lm

$(call objects,$(LAB_SOURCES)): OBJECT_FLAGS = -fopenmp
$(call objects,experiments/dynamics/single.c): $(BUILD)/obj/backend
$(call objects,experiments/dynamics/single.c): OBJECT_FLAGS = \
  $(if $(filter portable,$(BACKEND)),-DLAB_WITHOUT_LAPACK,$(BLAS_CFLAGS))

$(BUILD)/obj/built_in.o: experiments/config/embed.sh experiments/config/built_in.h $(LAB_PRESETS) \
  experiments/report/template.md $(BUILD)/obj/flags
	$(call say,CC) { $< BUILT_IN_PRESETS $(LAB_PRESETS) && \
	  $< BUILT_IN_PAGES experiments/report/template.md; } >$(@:.o=.c) && \
	  $(COMPILE) -c $(@:.o=.c) -o $@

all: $(BUILD)/aniso-lab

$(BUILD)/aniso-lab: $(call objects,experiments/lab/main.c) $(LAB_OBJECTS) $(MODEL_OBJECTS) \
  $(IO_OBJECTS) $(BUILD)/libaniso.a
	$(call say,LD) $(LINK) -o $@ $^ $(LAB_LIBS) $(MODEL_LIBS) $(IO_LIBS) $(LIBRARY_LIBS)

LAB_FUZZERS := $(addprefix $(BUILD)/fuzz_,ini checkpoint record)
$(LAB_FUZZERS): FUZZ_LIBS = -linih -ljansson
$(LAB_FUZZERS): $(BUILD)/obj/built_in.o $(call objects,$(patsubst %,experiments/%.c, \
  $(addprefix config/,config ini preset settings) $(addprefix runs/,checkpoint path record) \
  $(addprefix dynamics/,state table))) $(filter-out %/network.o,$(MODEL_OBJECTS))

.PHONY: figures report
figures: $(BUILD)/aniso-lab ## train, then draw Figures 1 to 4 in build/figures/ (PRESET=quick, paper, study or tight; RUNS=folder)
	@$< figures --preset '$(PRESET)' --runs '$(RUNS)' --out $(BUILD)/figures

report: $(BUILD)/aniso-lab ## redraw reports/reproduction.md and its figures from the stored metrics
	@$< report --preset study --runs reports/reproduction/metrics --out reports

.PHONY: tight-report
tight-report: $(BUILD)/aniso-lab ## redraw the table and the figure in reports/tight/ from the stored metrics
	@$< figures --preset tight --runs reports/tight/metrics --out reports/tight
