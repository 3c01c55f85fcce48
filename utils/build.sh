#!/usr/bin/env bash
# usage: utils/build.sh [TARGET...]
# Configures build/ if it is new, which installs Z3's wheel there, and builds.
set -euo pipefail
cd "$(dirname "$0")/.."

if [[ ! -f build/build.ninja ]]; then
  cmake -B build -G Ninja -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22 \
    -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld
fi
ninja -C build -j "$(nproc)" "$@"
