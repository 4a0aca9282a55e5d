#!/bin/sh
# Runs the command given as arguments once no other make is setting up, building or cleaning here.
# The lock lies outside build/, which `make clean` removes. Where nothing can be locked, as in a
# read-only folder, the command runs all the same.

if [ -w .lock ] || { [ -w . ] && [ ! -e .lock ]; }; then
    exec 9>>.lock
    # A status of 1 means that the lock is taken. A short wait is not worth a message.
    flock -w 2 9 2>/dev/null
    if [ $? = 1 ]; then
        echo "Waiting for another make in this folder..." >&2
        flock 9
    fi
fi

# The command does not inherit the lock: a compiler cache's server would hold it for ever.
"$@" 9>&-
