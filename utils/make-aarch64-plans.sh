#!/usr/bin/env bash
# usage: utils/make-aarch64-plans.sh [PATTERN]
# Searches again for the shipped AArch64 plans whose names match the regular expression.
set -euo pipefail
cd "$(dirname "$0")/.."

# Where it gains a cycle to insist on Z3's order.
declare -A schedulers=([cortex-a53-sqr-384]=--scheduler=z3)

for name in {neoverse-{n1,v1,v2},cortex-{a53,a55,a72},apple-m1,generic}-{mul,sqr}-{128,256,384,512,1024,2048} \
  {neoverse-n1,cortex-a72}-{mul,sqr}-{384,512,1024,2048}-scalar; do
  [[ $name =~ ${1:-.} ]] || continue
  [[ $name =~ (.*)-(mul|sqr)-([0-9]+)(-scalar)? ]]
  cpu=${BASH_REMATCH[1]} op=${BASH_REMATCH[2]} bits=${BASH_REMATCH[3]} scalar=${BASH_REMATCH[4]}
  # The other cores' tables are too rough to be worth a long search.
  effort=-O1
  [[ $cpu != neoverse-* ]] || effort=-O2
  echo "$name"
  build/bin/karat "$op" --target aarch64 --cpu "$cpu" --bits "$bits" $effort --no-plans \
    ${schedulers[$name]:+"${schedulers[$name]}"} ${scalar:+--no-neon} --save-plan "plans/$name.json" -o /dev/null
done
