# make demo: from a fresh machine to a running fight.
.PHONY: demo
demo:
	@scripts/install-packages.sh build
	@$(MAKE) all
	$(BUILD)/bin/agro demo
