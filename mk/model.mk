# The network of the experiments. Each vector path names its own instructions in its source and is
# chosen at run time, so the programs run on any processor.

MODEL_OBJECTS := $(call objects,$(wildcard experiments/model/*.c))
MODEL_LIBS := -fopenmp -lm

$(BUILD)/obj/experiments/model/%.o: OBJECT_FLAGS = -fopenmp
