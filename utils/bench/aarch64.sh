#!/usr/bin/env bash
# usage: utils/bench/aarch64.sh CPU [BITS...]
# Times Karat's kernels for CPU on this machine, beside a C loop.
# CC is the C compiler, KARAT the generator, and RUN a prefix for the program.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
karat=${KARAT:-$root/build/bin/karat}
read -ra compiler <<<"${CC:-cc}"
read -ra runner <<<"${RUN:-}"

fail() {
  echo "bench-aarch64: $1" >&2
  exit 2
}
[ $# -ge 1 ] || fail "no cpu; try utils/bench/aarch64.sh neoverse-n1"
cpu=$1
shift
[ $# -ge 1 ] || set -- 128 256 384 512 1024 2048
machine=$("${compiler[@]}" -dumpmachine) || fail "no C compiler; set CC"
[[ $machine =~ ^(aarch64|arm64) ]] || fail "the C compiler is for $machine; run this on AArch64"
for bits; do
  [[ $bits =~ ^[1-9][0-9]{0,5}$ && $((bits % 64)) == 0 ]] || fail "'$bits' is not a multiple of 64"
done

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
rows=("op bits chained repeated c_loop")
for op in mul sqr; do
  for bits; do
    "$karat" $op --triple "$machine" --cpu "$cpu" --bits "$bits" --name kernel -o "$work/kernel.S"
    "${compiler[@]}" -O2 -DLIMBS=$((bits / 64)) -DSQUARE="$([ $op = sqr ] && echo 1 || echo 0)" \
      "$root/utils/bench/aarch64.c" "$work/kernel.S" -o "$work/bench"
    cycles=$("${runner[@]}" "$work/bench")
    rows+=("$op $bits $cycles")
  done
done
printf '%s\n' "${rows[@]}" | tr ' ' '\t'
