# The aniso program, and the files, flags and random numbers that it shares with aniso-lab.

IO_SOURCES := $(wildcard src/program/*.c src/io/*.c src/io/*/*.c)
IO_OBJECTS := $(call objects,$(IO_SOURCES)) $(BUILD)/obj/src/io/digits.o
IO_LIBS := -lzip -lz -lstdc++ -lm -pthread
CLI_OBJECTS := $(call objects,$(wildcard src/cli/*.c)) $(IO_OBJECTS)

all: $(BUILD)/aniso

# The C compiler's driver compiles C++ too, so CC and its flags choose the whole toolchain.
$(BUILD)/obj/%.o: %.cpp $(BUILD)/obj/flags
	@mkdir -p $(@D)
	$(call say,C++) $(subst -std=c11,-std=c++17,$(COMPILE)) -fno-exceptions -MMD -MP -c $< -o $@

$(BUILD)/aniso: $(CLI_OBJECTS) $(BUILD)/libaniso.a
	$(call say,LD) $(LINK) -o $@ $^ $(IO_LIBS) $(LIBRARY_LIBS)

# The tests run the hard cases on both back ends, whichever is the default.
CLI_ON_EACH_BACKEND := $(BUILD)/aniso-openblas $(BUILD)/aniso-portable
TEST_PREREQUISITES += $(CLI_ON_EACH_BACKEND)

$(CLI_ON_EACH_BACKEND): $(BUILD)/aniso-%: $(CLI_OBJECTS) $(BUILD)/libaniso-%.a
	$(call say,LD) $(LINK) -o $@ $^ $(IO_LIBS) $(LIBS_$*)
