#!/bin/sh
# Usage: prove.sh FILE.c [FRAMA-C OPTION]...
# Proves a caller of the installed aniso with Frama-C WP, and fails unless every goal is proved.
# It proves over the reals, as the contracts do: it says nothing of rounding, overflow or NaN.
set -eu

headers=$(pkg-config --variable=includedir aniso)
provers=$(pkg-config --variable=proverdir aniso | sed 's/\\//g')
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Why3's stock drivers time out on matrix indices, so this takes those that prove the library.
# Their own limits on time come off, since they would clash with a shorter -wp-timeout.
why3_data=$(why3 --print-datadir)
for file in "$provers"/*; do
  sed "s|@WHY3@|$why3_data|g; s|@DIR@|$scratch|g; s|prlimit --cpu=[0-9]* ||" "$file" \
    >"$scratch/$(basename "$file" .in)"
done
export WHY3CONFIG="$scratch/why3.conf"

# The lemmas of aniso's headers are left out: `make prove` proves them with the library.
# Frama-C would look for those headers in the current folder first, were it not for -iquote.
frama-c -cpp-extra-args="-iquote $headers -I$headers" -machdep x86_64 -warn-special-float none \
  -wp -wp-rte -wp-model real -wp-prover z3nl,z3uf,cvc5 -wp-par 1 -wp-timeout 60 -wp-prop=-@lemma \
  "$@" | tee "$scratch/log"

# Frama-C exits with 0 even when goals are left.
grep -q 'Proved goals: *\([1-9][0-9]*\) / \1$' "$scratch/log"
echo "Proved over the reals, which says nothing of rounding, overflow or NaN."
