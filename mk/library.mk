# libagro, shared and static. Both are made from one object in which only what agro.h declares is global, so that
# nothing of ours can clash with a game's own names.
# Without errno a square root is one instruction, so a game that links statically needs no -lm.
LIBRARY_FLAGS := -fno-lto -fPIC -fvisibility=hidden -fno-math-errno
LIBRARY_LIBS := $(call pkg_config,--libs libzmq libprotobuf-c)
position_independent = $(patsubst $(BUILD)/obj/%,$(BUILD)/pic/%,$(1))

all test-programs: $(LIBRARIES)

$(BUILD)/pic/%.pb-c.o: $(BUILD)/gen/%.pb-c.c $(FLAGS_STAMP) | $(GENERATED)
	@mkdir -p $(@D)
	@$(COMPILE) $(LIBRARY_FLAGS) -w -c $< -o $@

$(BUILD)/pic/%.o: %.c $(FLAGS_STAMP) | $(GENERATED)
	@mkdir -p $(@D)
	@$(COMPILE) $(LIBRARY_FLAGS) -c $< -o $@

# An archive, so that the library takes only the members that it uses.
$(BUILD)/pic/common.a: $(call position_independent,$(call objects,common/base common/model) $(BUILD)/obj/proto/agro.pb-c.o) \
		$(SOURCES_STAMP)
	@$(ARCHIVE)

$(BUILD)/pic/libagro.o: $(call position_independent,$(call objects,client/lib)) $(BUILD)/pic/common.a
	@$(LD) -r $^ -o $@
	@objcopy --localize-hidden $@

$(BUILD)/lib/libagro.a: $(BUILD)/pic/libagro.o
	@mkdir -p $(@D)
	@rm -f $@ && $(AR) rcs $@ $<

$(BUILD)/lib/libagro.so.$(VERSION): $(BUILD)/pic/libagro.o
	@mkdir -p $(@D)
	@echo "link $@"
	@$(LINK) -shared -Wl,-soname,$(SONAME) -Wl,-z,defs $< $(LIBRARY_LIBS) -o $@
	@ln -sf $(@F) $(@D)/$(SONAME) && ln -sf $(SONAME) $(@D)/libagro.so
