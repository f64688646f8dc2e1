# The page of `agro web` lives in the program: each file becomes a row of the table in tools/web/page.c.
WEB_FILES := $(sort $(wildcard tools/web/*.html tools/web/*.css tools/web/*.js tools/web/*.svg))

$(BUILD)/gen/web_files.inc: $(WEB_FILES) $(SOURCES_STAMP)
	@mkdir -p $(@D)
	@for file in $(WEB_FILES); do \
		echo "{\"/$${file##*/}\", $$(wc -c <$$file), (const unsigned char[]){"; \
		od -An -v -tx1 $$file | sed 's/ \(..\)/0x\1,/g'; \
		echo "}},"; \
	done >$@

$(BUILD)/obj/tools/web/page.o $(BUILD)/lint/tools/web/page.c.ok: $(BUILD)/gen/web_files.inc

# make bench-web: what an open page costs the cluster.
.PHONY: bench-web
bench-web:
	@scripts/install-packages.sh build test
	@$(MAKE) all
	@AGRO_BIN='$(abspath $(BUILD))/bin' bash tests/web/cost.sh

# make test-web [ONLY=word]: the longer tests of the page, in Chromium. Like `make test`, it uses a debug build.
WEB_CHECKS := $(wildcard $(foreach word,$(or $(ONLY),*),tests/web/*$(word)*_check.sh))
.PHONY: test-web run-web-checks
test-web:
	@scripts/install-packages.sh build test
	@$(MAKE) MODE=$(patsubst release,debug,$(MODE)) run-web-checks

run-web-checks: $(PROGRAMS)
	@AGRO_BIN='$(abspath $(BUILD))/bin' tests/run.sh $(BUILD)/test-logs $(WEB_CHECKS)
