#!/bin/sh
# sbatch takes only a script. The command comes as arguments, so no shell ever reads a name in it.
exec "$@"
