# Installing, and the source tarball. PREFIX, DESTDIR and each folder below may be set.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
LDCONFIG ?= ldconfig
OBJCOPY ?= objcopy

# $(call shell_word,TEXT), and $(call staged,PATH): an installed path as one word of the shell.
shell_word = '$(subst ','\'',$(1))'
staged = $(call shell_word,$(DESTDIR)$(1))
# $(call put,MODE,FILES,FOLDER) and $(call take_back,FILES,FOLDER)
put = install -d $(call staged,$(3)) && install -m $(1) $(2) $(call staged,$(3))
take_back = rm -f $(foreach file,$(notdir $(1)),$(call staged,$(2)/$(file)))
REFRESH_LOADER = $(if $(DESTDIR),:,[ "$$(id -u)" -ne 0 ] || $(LDCONFIG) || :)
CHECK_PREFIX = $(if $(filter /%,$(firstword $(PREFIX)/)),, \
  $(error PREFIX is '$(PREFIX)'; it must start with /))

READY := $(BUILD)/install
READY_HEADERS := $(patsubst src/include/%,$(READY)/%,$(wildcard src/include/aniso/*.h))
READY_SPECS := $(patsubst %,$(READY)/aniso/%,$(wildcard spec/*.acsl))
READY_CORE := $(patsubst %,$(READY)/aniso/%,$(wildcard spec/core/*.acsl))
READY_CALLS := $(patsubst %,$(READY)/aniso/%,$(wildcard spec/calls/*.h))
PROVER_SETUP := $(wildcard proofs/provers/*)
PROGRAMS := $(BUILD)/aniso $(BUILD)/aniso-lab
MANUALS := $(wildcard man/*.1)
EXAMPLES := $(wildcard examples/*.c examples/*.py)
SLURM_SCRIPT := $(wildcard experiments/slurm/*)

# The logic goes under aniso/, so that it takes no other name in the folder of headers.
move_specs = @mkdir -p $(@D) && sed 's|include "spec/|include "aniso/spec/|' $< >$@
$(READY)/aniso/%.h: src/include/aniso/%.h
	$(move_specs)
$(READY)/aniso/spec/%: spec/%
	$(move_specs)

# An archive has no hidden names, so its objects are joined and the private names made local.
$(READY)/aniso.o: $(call objects,$(SOURCES_$(BACKEND))) $(BUILD)/obj/backend
	@mkdir -p $(@D)
	$(call say,LD) $(CC) -r -nostdlib -o $@ $(filter %.o,$^) && $(OBJCOPY) --localize-hidden $@
$(READY)/libaniso.a: $(READY)/aniso.o

SPACE := $() $()
pc_path = $(call shell_word,$(1)=$(subst ',\',$(subst $(SPACE),\ ,$(2))))
pc_folder = $(call pc_path,$(1),$(subst ^,,$(subst ^$(PREFIX)/,$${prefix}/,^$(2))))
PC_LINES = $(call pc_path,prefix,$(PREFIX)) $(call pc_folder,libdir,$(LIBDIR)) \
  $(call pc_folder,includedir,$(INCLUDEDIR)) $(call pc_folder,proverdir,$(DATADIR)/aniso/provers) '' \
  'Name: aniso' 'Description: Verified kernels for covariances, matrix roots and Gaussian noise' \
  'Version: $(VERSION)' 'Cflags: -I$${includedir}' 'Libs: -L$${libdir} -laniso' \
  $(call shell_word,Libs.private: $(LIBRARY_LIBS))

$(READY)/aniso.pc: FORCE
	@mkdir -p $(@D) && rm -f $@ && printf '%s\n' $(PC_LINES) >$@

.PHONY: install install-library uninstall dist installcheck

install: install-library $(PROGRAMS) ## install everything under PREFIX (/usr/local), or DESTDIR/PREFIX
	@$(call put,755,$(PROGRAMS),$(BINDIR))
	@$(call put,644,$(MANUALS),$(MANDIR)/man1)
	@$(call put,644,$(SLURM_SCRIPT),$(DATADIR)/aniso)
	@$(call put,644,$(LAB_PRESETS),$(DATADIR)/aniso/presets)
	@$(call put,644,$(EXAMPLES),$(DATADIR)/aniso/examples)
	@$(call put,755,examples/prove.sh,$(DATADIR)/aniso/examples)
	@echo installed aniso and aniso-lab in $(call staged,$(BINDIR))

install-library: $(READY)/libaniso.a $(BUILD)/libaniso.so $(READY)/aniso.pc $(READY_HEADERS) \
  $(READY_SPECS) $(READY_CORE) $(READY_CALLS)
install-library: ## install the libraries and their headers, without the programs
	@$(CHECK_PREFIX)
	@$(call put,644,src/include/aniso.h,$(INCLUDEDIR))
	@$(call put,644,$(READY_HEADERS),$(INCLUDEDIR)/aniso)
	@$(call put,644,$(READY_SPECS),$(INCLUDEDIR)/aniso/spec)
	@$(call put,644,$(READY_CORE),$(INCLUDEDIR)/aniso/spec/core)
	@$(call put,644,$(READY_CALLS),$(INCLUDEDIR)/aniso/spec/calls)
	@$(call put,644,$(PROVER_SETUP),$(DATADIR)/aniso/provers)
	@$(call put,644,$(READY)/libaniso.a $(BUILD)/libaniso.so.$(VERSION),$(LIBDIR))
	@ln -sf libaniso.so.$(VERSION) $(call staged,$(LIBDIR)/$(SONAME))
	@ln -sf $(SONAME) $(call staged,$(LIBDIR)/libaniso.so)
	@$(call put,644,$(READY)/aniso.pc,$(LIBDIR)/pkgconfig)
	@$(REFRESH_LOADER)
	@echo installed libaniso in $(call staged,$(LIBDIR))

OWN_FOLDERS = $(foreach folder,/spec/calls /spec/core /spec /, \
  $(call staged,$(INCLUDEDIR)/aniso$(folder))) \
  $(foreach folder,/presets /examples /provers /,$(call staged,$(DATADIR)/aniso$(folder)))

uninstall: ## remove what `make install` put under the same PREFIX and DESTDIR
	@$(call take_back,$(PROGRAMS),$(BINDIR))
	@$(call take_back,$(MANUALS),$(MANDIR)/man1)
	@$(call take_back,$(SLURM_SCRIPT),$(DATADIR)/aniso)
	@$(call take_back,$(LAB_PRESETS),$(DATADIR)/aniso/presets)
	@$(call take_back,$(EXAMPLES) prove.sh,$(DATADIR)/aniso/examples)
	@$(call take_back,$(PROVER_SETUP),$(DATADIR)/aniso/provers)
	@$(call take_back,aniso.h,$(INCLUDEDIR))
	@$(call take_back,$(READY_HEADERS),$(INCLUDEDIR)/aniso)
	@$(call take_back,$(READY_SPECS),$(INCLUDEDIR)/aniso/spec)
	@$(call take_back,$(READY_CORE),$(INCLUDEDIR)/aniso/spec/core)
	@$(call take_back,$(READY_CALLS),$(INCLUDEDIR)/aniso/spec/calls)
	@$(call take_back,libaniso.a libaniso.so $(SONAME) libaniso.so.$(VERSION),$(LIBDIR))
	@$(call take_back,aniso.pc,$(LIBDIR)/pkgconfig)
	@rmdir $(OWN_FOLDERS) 2>/dev/null || :
	@$(REFRESH_LOADER)

TARBALL := $(BUILD)/aniso-$(VERSION).tar.gz
DISTRIBUTED := $(wildcard Makefile LICENSE *.md .ci .clang-format .clang-tidy .flake8 .gitignore \
  pyproject.toml setup.py MANIFEST.in docs examples experiments man mk proofs reports spec src tests tools)

dist: $(TARBALL) ## pack the source as build/aniso-VERSION.tar.gz

$(TARBALL): FORCE
	@mkdir -p $(@D)
	$(call say,TAR) tar --create --gzip --file $@ --sort=name --owner=0 --group=0 --numeric-owner \
	  --exclude=__pycache__ --exclude=.mypy_cache --exclude=*.egg-info \
	  --transform 's|^|aniso-$(VERSION)/|S' $(DISTRIBUTED)

installcheck: $(TARBALL) ## install from the tarball with gcc and clang, and use it as others would
	@JOBS=$(or $(JOBS),$(CORES)) tests/install/check.sh $(abspath $<) $(VERSION)
	@JOBS=$(or $(JOBS),$(CORES)) tests/install/check_python.sh $(abspath $<) $(PACKAGE_PYTHON)
