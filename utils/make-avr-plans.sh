#!/usr/bin/env bash
# usage: utils/make-avr-plans.sh [PATTERN]
# Searches again for the shipped AVR plans whose names match the regular expression.
set -euo pipefail
cd "$(dirname "$0")/.."

# Each line of the list is a plan's name, then the flags that found it.
grep -v '^#' plans/avre.txt | grep -E -- "${1:-.}" | while read -r name flags; do
  IFS=- read -r _ op bits _ <<<"$name"
  echo "$name"
  # shellcheck disable=SC2086 # the flags are separate words
  build/bin/karat "$op" --target avr --bits "$bits" --no-plans --max-stack 76 $flags \
    --save-plan "plans/$name.json" -o /dev/null
done
