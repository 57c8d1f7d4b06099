# The source archive and the Debian package, both written to build/.

DIST = $(EXTENSION)-$(EXTVERSION)

.PHONY: check-version dist deb test-install

check-version:
	@grep -qx "default_version = '$(EXTVERSION)'" extension.control && \
	test "$$(grep -cE '"version": "$(EXTVERSION)"|--$(EXTVERSION)\.sql"' META.json)" = 3 && \
	grep -q '^## $(EXTVERSION) ' CHANGELOG.md && test -f sql/install/$(EXTENSION)--*--$(EXTVERSION).sql || \
	{ echo 'extension.control, META.json, CHANGELOG.md and sql/install must all have $(EXTVERSION).'; exit 1; }

# Of the last commit.
dist: check-version
	@mkdir -p build
	git archive --format zip --prefix=$(DIST)/ --output build/$(DIST).zip HEAD

deb: check-version all
	+scripts/deb $(EXTVERSION)

test-install:
	+test/install/run $(FROM)
