# Builds agro into $(BUILD). MODE=release (the default), debug (checks and crash points) or sanitize (those, ASan, UBSan).
VERSION := 1.0.0
MODE ?= release
BUILD ?= $(if $(filter release,$(MODE)),build,build/$(MODE))
# Words that choose among tests, fuzzers, benchmarks or checks.
ONLY ?=
MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell nproc)
endif

# Silent, because targets that install packages start without them.
pkg_config = $(shell pkg-config $(1) 2>/dev/null || true)
PACKAGES := libzmq libprotobuf-c inih jansson libxxhash libutf8proc lua5.4 libmicrohttpd libnats
# For agro-bake alone, as is Recast, which has no pkg-config file.
BAKE_PACKAGES := assimp libxml-2.0 zlib libzstd libsodium
# The rules are many small files, so a release is optimised as a whole. By default GCC allows a whole program so
# little growth that it stops inlining even one-line functions.
MODE_FLAGS_release := -O2 -g -fno-math-errno -flto=auto --param=inline-unit-growth=400
MODE_FLAGS_debug := -O1 -g -DAGRO_DEBUG
MODE_FLAGS_sanitize := -O1 -g -DAGRO_DEBUG -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes
INCLUDES := -std=c11 -D_GNU_SOURCE -DAGRO_VERSION='"$(VERSION)"' -I. -isystem $(BUILD)/gen \
	$(patsubst -I%,-isystem %,$(call pkg_config,--cflags $(PACKAGES) $(BAKE_PACKAGES)))
CPPFLAGS ?=
CFLAGS ?=
LDFLAGS ?=
COMPILE = $(CC) $(COMPILE_FLAGS)
COMPILE_FLAGS = $(INCLUDES) $(MODE_FLAGS_$(MODE)) $(WARNINGS) -pthread -MD -MP $(CPPFLAGS) $(CFLAGS)
RECAST_HEADERS ?= /usr/include/recastnavigation
as_cxx = -x c++ -std=c++17 -fno-exceptions -isystem $(RECAST_HEADERS) $(filter-out -std=c11 -Wstrict-prototypes,$(1))
LINK = $(CC) $(MODE_FLAGS_$(MODE)) -pthread $(CFLAGS) $(LDFLAGS) -Wl,--as-needed
ARCHIVE = rm -f $@ && $(AR) rcsT $@ $(filter %.o,$^)
LIBS := $(call pkg_config,--libs $(PACKAGES)) -lcsv -lm
BAKE_LIBS := $(call pkg_config,--libs $(BAKE_PACKAGES)) -lRecast -lstdc++

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard $(addsuffix /*.c,$(1))))
PROTOS := $(wildcard proto/*.proto)
GENERATED := $(PROTOS:%.proto=$(BUILD)/gen/%.pb-c.h)
COMMON := $(call objects,common/*) $(PROTOS:%.proto=$(BUILD)/obj/%.pb-c.o)
WORKER := $(call objects,zoneworker zoneworker/*)
COORDINATOR := $(call objects,coordinator coordinator/*)
BAKE := $(call objects,tools/bake) $(patsubst %.cpp,$(BUILD)/obj/%.o,$(wildcard tools/bake/*.cpp))
TOOLS := $(filter-out $(BAKE),$(call objects,tools tools/* tools/*/* client/lib))
OBJECTS := $(COMMON) $(WORKER) $(COORDINATOR) $(TOOLS) $(BAKE)
PROGRAMS := $(addprefix $(BUILD)/bin/,agro agro-coordinator agro-zoneworker agro-bake)
SONAME := libagro.so.1
LIBRARIES := $(BUILD)/lib/libagro.a $(BUILD)/lib/libagro.so.$(VERSION)
# Every object depends on the first. Every archive, and so all that is linked, depends on the second.
FLAGS_STAMP := $(BUILD)/flags.stamp
SOURCES_STAMP := $(BUILD)/sources.stamp

.PHONY: all clean have-packages changed
.SECONDARY:
.DELETE_ON_ERROR:
all: $(PROGRAMS) $(OBJECTS)

have-packages:
	@pkg-config --print-errors --short-errors --exists $(PACKAGES) $(BAKE_PACKAGES) && command -v protoc-c >/dev/null || \
		{ echo "Libraries or tools that the build needs are missing; 'make packages' installs them." >&2; exit 1; }

$(BUILD)/gen/%.pb-c.c $(BUILD)/gen/%.pb-c.h: %.proto | have-packages
	@mkdir -p $(BUILD)/gen
	protoc-c --c_out=$(BUILD)/gen $<

$(BUILD)/obj/%.pb-c.o: $(BUILD)/gen/%.pb-c.c $(FLAGS_STAMP) | $(GENERATED)
	@mkdir -p $(@D)
	@$(COMPILE) -w -c $< -o $@

$(BUILD)/obj/%.o: %.c $(FLAGS_STAMP) | $(GENERATED)
	@mkdir -p $(@D)
	@echo "cc $<"
	@$(COMPILE) -c $< -o $@

$(BUILD)/obj/%.o: %.cpp $(FLAGS_STAMP) | $(GENERATED)
	@mkdir -p $(@D)
	@echo "c++ $<"
	@$(CC) $(call as_cxx,$(COMPILE_FLAGS)) -c $< -o $@

$(BUILD)/obj/common.a: $(COMMON) $(SOURCES_STAMP)
	@$(ARCHIVE)

$(BUILD)/bin/agro: $(TOOLS) $(BUILD)/obj/common.a
$(BUILD)/bin/agro-coordinator: $(COORDINATOR) $(BUILD)/obj/common.a
$(BUILD)/bin/agro-zoneworker: $(WORKER) $(BUILD)/obj/common.a
$(BUILD)/bin/agro-bake: $(BAKE) $(addprefix $(BUILD)/obj/,tools/support/progress.o tools/support/text/xml_text.o common.a)
$(BUILD)/bin/%:
	@mkdir -p $(@D)
	@echo "link $@"
	@$(LINK) $^ $(if $(filter agro-bake,$*),$(BAKE_LIBS)) $(LIBS) -o $@

clean:
	rm -rf build

# A rule's prerequisites are worked out as it is read, so whatever two of these files share is defined above.
include $(sort $(wildcard mk/*.mk))

# $(call stamp,FILE,VARIABLE): a rule that writes the file anew when the variable's value has changed.
define stamp
ifneq ($$(strip $$(file <$(1))),$$(strip $$($(2))))
$(1): changed
endif
$(1):
	@mkdir -p $$(@D)
	@printf '%s\n' '$$(subst ','\'',$$($(2)))' >$$@
endef
ALL_FLAGS = $(COMPILE) $(LIBRARY_FLAGS) $(LINK) $(LIBS) $(BAKE_LIBS)
ALL_SOURCES = $(OBJECTS) $(TEST_OBJECTS) $(FUZZ_SUPPORT) $(WEB_FILES)
$(eval $(call stamp,$(FLAGS_STAMP),ALL_FLAGS))
$(eval $(call stamp,$(SOURCES_STAMP),ALL_SOURCES))
$(SOURCES_STAMP): Makefile $(wildcard mk/*.mk)

-include $(shell find $(BUILD)/obj $(BUILD)/pic $(BUILD)/lint -name '*.d' 2>/dev/null)
