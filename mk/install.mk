# make install, make uninstall [PREFIX=/usr/local] [DESTDIR=], and make deb. The files are under packaging/.
PREFIX ?= /usr/local
DEB_DIR ?= $(BUILD)
MANUAL := $(BUILD)/man/agro.1
PACKAGING_ENV = BUILD='$(BUILD)' VERSION=$(VERSION) SONAME=$(SONAME)

.PHONY: packages installable install uninstall deb debian-package

packages:
	@scripts/install-packages.sh build

installable: $(PROGRAMS) $(LIBRARIES) $(MANUAL)
all test-programs: $(MANUAL)

$(MANUAL): packaging/agro.1.in packaging/manual.sh $(PROGRAMS)
	@mkdir -p $(@D)
	@packaging/manual.sh $(BUILD)/bin/agro $(VERSION) <$< >$@

install: installable
	@$(PACKAGING_ENV) packaging/install.sh install '$(PREFIX)' '$(DESTDIR)'

uninstall:
	@$(PACKAGING_ENV) packaging/install.sh uninstall '$(PREFIX)' '$(DESTDIR)'

deb:
	@scripts/install-packages.sh build deb
	@$(MAKE) debian-package

debian-package: installable
	@$(PACKAGING_ENV) packaging/deb.sh '$(DEB_DIR)'
