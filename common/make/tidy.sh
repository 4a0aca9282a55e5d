#!/bin/sh
# Runs clang-tidy on the given files, without its count of the warnings in system headers.
report=$(clang-tidy --quiet "$@" -- @build/compile_flags 2>&1) && exit 0
printf '%s\n' "$report" | grep -v 'warnings* generated'
exit 1
