# Files, flags and random numbers, which both programs share.

IO_OBJECTS := $(call objects,$(wildcard src/io/*.c))
IO_LIBS := -lcsv -lz -lm -pthread
