#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image that every submission is graded in.
set -euo pipefail
cd "${AUTOGRADER:-/autograder}/source"

# With these, make fetches the rest by itself.
if ! { make --version && g++ --version && python3 -m pip --version; } >/dev/null 2>&1; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq make gcc g++ python3-pip
fi

tar -xzf course.tar.gz
make -C cuda-ladder classroom
