#!/usr/bin/env bash
# usage: utils/make-addend-plan.sh
# Searches again for the shipped plan of a * b + c on the ATmega. It starts from the shipped
# plans of bare products.
set -euo pipefail
cd "$(dirname "$0")/.."

plan=plans/avre-mul-256-addend.json

# A plan that is built in, or in the cache, would take the place of the search.
export KARAT_CACHE_DIR=
rm -f "$plan"
utils/build.sh karat

search=(build/bin/karat compile examples/multiply-add.mlir --cpu atmega328p -O2 --max-stack 76
  --minimize body-cycles --no-proof --save-plan "$plan" -o /dev/null)
"${search[@]}"
for seed in {1..14}; do
  "${search[@]}" --no-plans --improve "$plan" --seed "$seed"
done
utils/build.sh
