# The Python package, under build/python. setup.py builds its extension module with these rules.

# Debian's, if it is there, as that one sees the packages that `make setup` installs.
PACKAGE_PYTHON ?= $(or $(wildcard /usr/bin/python3),python3)
# A module for the stable ABI of Python 3.11 serves every later one.
PYTHON_CFLAGS = -isystem '$(shell '$(PACKAGE_PYTHON)' -c \
  'import sysconfig; print(sysconfig.get_path("include"))')' -I$(BUILD)/obj
TIDY_FLAGS += $(PYTHON_CFLAGS)

# The module has a private copy of OpenBLAS, so that its calls cannot reach MKL's or another
# package's routines of the same names. The probe finds out whether such a copy links.
STATIC_BLAS_LIBS ?= $(filter -L%,$(BLAS_LIBS)) -Wl,-Bstatic -llapacke -lopenblas -Wl,-Bdynamic \
  $(filter-out -lopenblas,$(shell pkg-config --silence-errors --static --libs openblas))
MODULE_LIBS_openblas = $(STATIC_BLAS_LIBS) -lm -pthread
MODULE_LIBS_portable := -lm
PYTHON_BACKEND = $(or $(if $(filter openblas,$(BACKEND)),$(shell $(CC) $(LDFLAGS) -shared \
  -o /dev/null -Wl,--no-undefined,--require-defined,LAPACKE_dlarfg_work \
  -Wl,--require-defined,openblas_get_config $(MODULE_LIBS_openblas) 2>/dev/null && echo openblas)),portable)

PYTHON_MODULE := $(BUILD)/python/aniso/_kernels.abi3.so
PYTHON_PACKAGE := $(PYTHON_MODULE) \
  $(patsubst src/%,$(BUILD)/%,$(shell find src/python/aniso -name '*.py'))
SHARED_WITH_PROGRAMS := src/program/blas_kernels.c src/program/cell_rounding.c
EXTENSION_OBJECTS := $(call objects,$(wildcard src/python/extension/*.c) $(SHARED_WITH_PROGRAMS))

$(BUILD)/obj/bindings.inc: src/python/extension/bind.py $(wildcard src/include/aniso/*.h)
	@mkdir -p $(@D)
	$(call say,GEN) '$(PACKAGE_PYTHON)' $^ >$@

$(call objects,$(SHARED_WITH_PROGRAMS)): OBJECT_FLAGS = -fPIC -fvisibility=hidden
$(BUILD)/obj/src/python/%.o: OBJECT_FLAGS = -fPIC -fvisibility=hidden $(PYTHON_CFLAGS)
$(BUILD)/obj/src/python/extension/module.o: $(BUILD)/obj/bindings.inc

# As a pattern, the rule probes only when the module is wanted.
.SECONDEXPANSION:
$(BUILD)/python/%.so: $(EXTENSION_OBJECTS) $(BUILD)/libaniso-$$(PYTHON_BACKEND).a $(BUILD)/obj/backend
	@mkdir -p $(@D)
	$(call say,LD) $(LINK) -shared -o $@ $(filter %.o %.a,$^) -Wl,--wrap=getenv \
	  -Wl,--exclude-libs,ALL $(MODULE_LIBS_$(PYTHON_BACKEND))
	@echo "aniso for Python uses the $(PYTHON_BACKEND) back end"

$(BUILD)/python/%.py: src/python/%.py
	@mkdir -p $(@D) && cp $< $@

.PHONY: python
python: $(PYTHON_PACKAGE) ## build the Python package in build/python, to use through PYTHONPATH
lint: $(BUILD)/obj/bindings.inc
