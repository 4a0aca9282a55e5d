# The course outside this folder. Both the archive and the installed copy start as a fresh course
# folder from `cuda-ladder init`, so neither holds a learner's answers.

PREFIX ?= /usr/local
PLACES = $(call quoted,$(value DESTDIR)) $(call quoted,$(value PREFIX))

.PHONY: dist install uninstall

dist: programs
	@sh common/make/dist.sh

install: programs
	@sh common/make/install.sh install $(PLACES)

uninstall:
	@sh common/make/install.sh uninstall $(PLACES)
