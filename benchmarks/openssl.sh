#!/usr/bin/env bash
# Compiles an unpacked OpenSSL 3 to IR with debug info, one file for each C file of its libraries and its `openssl` program.
# Usage: benchmarks/openssl.sh SOURCES OUTPUT [JOBS]
set -euo pipefail
output=$(realpath -m "$2")
cd "$1"
./Configure --debug no-asm no-shared no-tests no-legacy no-module CC="clang-22 -S -emit-llvm" CFLAGS="-O0 -g -w" >/dev/null
make -s -j "${3:-$(nproc)}" build_generated
mapfile -t objects < <(grep -oE '^[^ :]+-(lib|bin)-[^ :]+\.o:' Makefile | tr -d : | grep -vE '^(test|fuzz|engines/.*dso)' | sort -u)
make -s -j "${3:-$(nproc)}" "${objects[@]}"
mkdir -p "$output"
for object in "${objects[@]}"; do
  name=${object//\//_}
  cp "$object" "$output/${name%.o}.ll"
done
