# make compat [SEEDS=20] [SEED=1] [ONLY='word ...'] [RELEASE_TREE=folder]: checks today's build against each release
# in tests/compat/releases.txt. Those are built from git in build/releases, unless RELEASE_TREE is a built tree of one.
.PHONY: compat
compat:
	@scripts/install-packages.sh build test compat
	@$(MAKE) all
	@FIRST_SEED=$(SEED) SEEDS=$(SEEDS) ONLY='$(ONLY)' tests/compat/run.sh $(BUILD) build/releases
