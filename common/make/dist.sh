#!/bin/sh
# Packs the sources, with pristine skeletons, as build/cuda-ladder-VERSION.tar.gz.
set -eu

name=$(build/cuda-ladder --version | tr ' ' -)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
trap 'exit 1' INT TERM

build/cuda-ladder init --sources-only "$stage/$name" >/dev/null
tar -czf "$stage/archive" -C "$stage" --owner=0 --group=0 --numeric-owner "$name"
mv "$stage/archive" "build/$name.tar.gz"
echo "Wrote build/$name.tar.gz"
