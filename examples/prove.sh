#!/bin/sh
# Usage: prove.sh FILE.c [FRAMA-C OPTION]...
# Proves a caller of the installed aniso with Frama-C WP, and fails unless every goal is proved.
set -eu

headers=$(pkg-config --variable=includedir aniso)
provers=$(pkg-config --variable=proverdir aniso | sed 's/\\//g')
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Why3's stock drivers time out on matrix indices, so this takes those that prove the library.
why3_data=$(why3 --print-datadir)
for file in "$provers"/*; do
  sed "s|@WHY3@|$why3_data|g; s|@DIR@|$scratch|g" "$file" >"$scratch/$(basename "$file" .in)"
done
export WHY3CONFIG="$scratch/why3.conf"

# The lemmas of aniso's headers are left out: `make prove` proves them with the library.
frama-c -cpp-extra-args="-I$headers" -machdep x86_64 -warn-special-float none -wp -wp-rte \
  -wp-model real -wp-prover z3nl,z3uf,cvc5 -wp-par 1 -wp-timeout 300 -wp-prop=-@lemma "$@" |
  tee "$scratch/log"

# Frama-C exits with 0 even when goals are left.
grep -q 'Proved goals: *\([1-9][0-9]*\) / \1$' "$scratch/log"
