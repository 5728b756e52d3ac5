# The network of the experiments. Each vector path is compiled for its own instructions by a pragma
# in its source and chosen at run time, so the programs run on any processor.

MODEL_OBJECTS := $(call objects,$(wildcard experiments/model/*.c))
MODEL_LIBS := -fopenmp -lm

$(BUILD)/obj/experiments/model/%.o: OBJECT_FLAGS = -fopenmp
