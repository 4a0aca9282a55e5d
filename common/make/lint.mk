# The linters, over all code, tests included. `make lint FILES="a.c b.cu"` checks only those files.

FILES := $(shell find common exercises solutions tests docs .ci -type f 2>/dev/null)
FORMATTED := $(filter %.c %.h %.cu %.cuh %.cpp,$(FILES))
TIDIED := $(filter %.c,$(FILES))
SCRIPTS := $(filter %.sh .ci/run,$(FILES))

.PHONY: format

lint: tools
	@$(if $(FORMATTED),clang-format --dry-run --Werror $(FORMATTED))
	@$(if $(SCRIPTS),shellcheck $(SCRIPTS))
	@$(if $(TIDIED),$(BUILD_MAKE) -k $(addprefix tidy/,$(TIDIED)))
	@echo "The linters found nothing."

format:
	@clang-format -i $(FORMATTED)
