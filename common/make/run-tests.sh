#!/bin/sh
# Runs the Check programs given as arguments, as many at once as there are cores, and prints each
# one's output whole.
set -eu

if [ $# -eq 0 ]; then
    echo "There are no such tests." >&2
    exit 1
fi

# A test that starts make must not inherit this run's settings.
unset MAKEFLAGS MAKELEVEL MFLAGS

# shellcheck disable=SC2016 # $1 belongs to the inner shell
if printf '%s\n' "$@" | xargs -n 1 -P "$(nproc)" sh -c '
    "$1" >"$1.log" 2>&1 </dev/null && status=0 || status=1
    cat "$1.log"
    [ $status = 0 ] || echo "FAILED: $1"
    exit $status' sh; then
    echo "All $# test programs passed."
else
    echo "Some tests failed." >&2
    exit 1
fi
