# libaniso: the kernels and one back end. Both back ends are built side by side for the tests.

# Set these two to link another OpenBLAS.
BLAS_CFLAGS ?= $(shell pkg-config --silence-errors --cflags openblas lapacke)
BLAS_LIBS ?= -llapacke -lopenblas

# src/linalg/openblas/entry.c asks the same of the library that is loaded.
ifeq ($(BACKEND),openblas)
BLAS_FAULT := $(shell $(CC) $(CPPFLAGS) $(BLAS_CFLAGS) -include cblas.h -dM -E -x c /dev/null \
  2>/dev/null | awk -f mk/blas_fault.awk)
ifneq ($(BLAS_FAULT),)
$(info $(BLAS_FAULT): building the portable back end instead. docs/benchmarks.md says how to link another.)
override BACKEND := portable
endif
endif

TARGET_MACROS := $(filter __i386__ __x86_64__ __clang__, \
  $(shell $(CC) $(CPPFLAGS) $(CFLAGS) $(VARIANT_FLAGS) -dM -E -x c /dev/null 2>/dev/null))
# The x87 rounds twice and overflows late, which the kernels' error terms and guards cannot bear.
STRICT_MATH += $(if $(filter __i386__,$(TARGET_MACROS)),-msse2 -mfpmath=sse)

KERNEL_SOURCES := $(wildcard src/kernels/*/*.c)
# The OpenBLAS back end hands small work to the portable routines, so it links them too.
SHARED_SOURCES := $(KERNEL_SOURCES) $(wildcard src/linalg/*.c) \
  $(filter-out %/backend.c,$(wildcard src/linalg/portable/*.c))
SOURCES_portable := $(SHARED_SOURCES) $(wildcard src/linalg/portable/backend.c)
SOURCES_openblas := $(SHARED_SOURCES) $(wildcard src/linalg/openblas/*.c)
LIBS_portable := -lm
LIBS_openblas = $(BLAS_LIBS) -lm -pthread
LIBRARY_LIBS = $(LIBS_$(BACKEND))
SONAME := libaniso.so.$(firstword $(subst ., ,$(VERSION)))

$(BUILD)/obj/src/kernels/%.o: OBJECT_FLAGS = -fPIC -fvisibility=hidden
$(BUILD)/obj/src/linalg/%.o: OBJECT_FLAGS = -fPIC -fvisibility=hidden $(BLAS_CFLAGS)
# The proofs of these files hold whether the processor fuses a product and a sum or not.
FUSING_SOURCES := src/linalg/portable/tile.c src/kernels/covariance/gram.c
$(call objects,$(FUSING_SOURCES)): OBJECT_FLAGS += -ffp-contract=fast
# gcc would turn these files' loops over one vector into calls of memset and memcpy.
$(call objects,$(wildcard src/kernels/batch/*.c) $(FUSING_SOURCES) src/linalg/portable/panels.c): \
  OBJECT_FLAGS += $(if $(filter __clang__,$(TARGET_MACROS)),,-fno-tree-loop-distribute-patterns)

all: library
.PHONY: library
library: $(BUILD)/libaniso.a $(BUILD)/libaniso.so ## build the libraries alone

$(BUILD)/obj/backend: FORCE
	$(call record,$(BACKEND) $(LIBRARY_LIBS))

$(BUILD)/libaniso-portable.a: $(call objects,$(SOURCES_portable))
$(BUILD)/libaniso-openblas.a: $(call objects,$(SOURCES_openblas))
$(BUILD)/libaniso.a: $(call objects,$(SOURCES_$(BACKEND))) $(BUILD)/obj/backend
$(BUILD)/%.a:
	$(call say,AR) rm -f $@; $(AR) rcs $@ $(filter %.o,$^)

$(BUILD)/libaniso.so.$(VERSION): $(call objects,$(SOURCES_$(BACKEND))) $(BUILD)/obj/backend
	$(call say,LD) $(LINK) -shared -Wl,-soname,$(SONAME) -o $@ $(filter %.o,$^) $(LIBRARY_LIBS)

$(BUILD)/libaniso.so: $(BUILD)/libaniso.so.$(VERSION)
	@ln -sf $(<F) $(BUILD)/$(SONAME) && ln -sf $(<F) $@
