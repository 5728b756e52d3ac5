#!/usr/bin/env bash
# Usage: check.sh TARBALL VERSION
# Installs from the tarball, deletes the source, and uses what is left as another project would.
set -euo pipefail

tarball=$1
version=$2
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
set -E
trap 'echo "installcheck: line $LINENO failed: $BASH_COMMAND" >&2' ERR
cd "$scratch"
source_folder=$scratch/aniso-$version

step() { echo "installcheck: $* (at $SECONDS s)"; }

# Shows a command's output only if it fails.
quietly() { "$@" >"$scratch/log" 2>&1 || { cat "$scratch/log" && false; }; }

# Runs make in a fresh copy of the source, without the settings of the make that called us.
# -O1 halves the time, and the rest of CI builds with the default flags.
make_and_delete() {
  tar -xzf "$tarball"
  env -u MAKEFLAGS -u MAKELEVEL -u BUILD -u BACKEND -u DESTDIR \
    make -s -C "$source_folder" WERROR=1 CFLAGS=-O1 LDCONFIG=: "$@" >/dev/null
  rm -rf "$source_folder"
}

exported() { nm --defined-only --extern-only "$@" | awk 'NF == 3 { print $3 }' | sort; }

check_names() {
  cat "$prefix"/include/aniso/*.h | tr '\n' ' ' | grep -o 'ANISO_API [a-z_ *]*aniso_[a-z0-9_]*(' |
    grep -o 'aniso_[a-z0-9_]*($' | tr -d '(' | sort >public
  diff public <(exported --dynamic "$prefix/lib/libaniso.so")
  diff public <(exported "$prefix/lib/libaniso.a")
  # The programs' libraries, and their C++, stay out of libaniso.
  [[ $(readelf -d "$prefix/lib/libaniso.so") != *@(stdc++|libz)* ]]
}

check_programs() {
  [[ $(aniso --version) == "aniso $version ($1 back end)" ]]
  [[ $(aniso-lab --version) == "aniso-lab $version"* ]]
  [[ $(printf '1\n3\n' | aniso cov -) == 2 ]]
}

check_example() {
  "$@" | tr -d , | awk '($3 - $5) ^ 2 < 0.6 ^ 2 { near++ } END { exit near != 4 }'
}

check_callers() {
  local c=$1 cxx=$2 strict=(-Wall -Wextra -Wpedantic -Werror) shared static
  # Without -r, read undoes the backslashes that pkg-config puts before spaces.
  # shellcheck disable=SC2162
  read -a shared <<<"$(pkg-config --cflags --libs aniso)"
  # shellcheck disable=SC2162
  read -a static <<<"$(pkg-config --static --cflags --libs aniso)"
  [[ $(pkg-config --modversion aniso) == "$version" ]]
  "$c" -std=c11 "${strict[@]}" "$examples/logistic.c" "${shared[@]}" -lm -o shared
  [[ $(readelf -d shared) == *"[libaniso.so.${version%%.*}]"* ]]
  check_example env LD_LIBRARY_PATH="$prefix/lib" ./shared
  "$c" "$examples/logistic.c" "${static[@]/#-laniso/-l:libaniso.a}" -o static
  check_example ./static
  "$cxx" -std=c++17 "${strict[@]}" -pthread "$here/caller.cpp" "${shared[@]}" -o caller
  LD_LIBRARY_PATH="$prefix/lib" ./caller
}

check_figures() {
  mkdir elsewhere
  (cd elsewhere && quietly aniso-lab figures --preset smoke --out figures)
  for file in elsewhere/figures/fig{1,2,3,4}.{png,svg,csv}; do [[ -s $file ]]; done
  [[ $(aniso-lab list --preset "$prefix/share/aniso/presets/paper.ini") == \
    "$(aniso-lab list --preset paper)" ]]
  [[ -s $prefix/share/man/man1/aniso.1 && -s $prefix/share/man/man1/aniso-lab.1 ]]
}

check_proof() {
  # A folder named aniso, such as a clone of the source, must not hide the installed headers.
  mkdir aniso
  echo '#error not the installed header' >aniso/status.h
  quietly "$examples/prove.sh" "$examples/proved_caller.c" -wp-timeout 10
  grep -q 'Proved over the reals' log
  # The same caller with too short an array must not prove.
  sed 's/double cov\[D \* D\]/double cov[D]/' "$examples/proved_caller.c" >faulty.c
  if "$examples/prove.sh" faulty.c -wp-prop=-@ensures,-@assigns >log 2>&1; then false; fi
  grep -q 'Goal.*call_aniso_covariance_requires' log
}

use() {
  prefix=$1
  examples=$prefix/share/aniso/examples
  export PATH=$prefix/bin:$PATH PKG_CONFIG_PATH=$prefix/lib/pkgconfig
}

step "gcc, OpenBLAS, a PREFIX with a space"
use "$scratch/my tools"
make_and_delete install CC=gcc PREFIX="$prefix"
check_names
check_programs openblas
check_callers gcc g++
step "figures, from another folder"
check_figures
step "uninstall"
touch "$prefix/share/aniso/presets/mine.ini"
make_and_delete uninstall PREFIX="$prefix"
[[ $(find "$prefix" ! -type d) == "$prefix/share/aniso/presets/mine.ini" ]]

step "clang, the portable back end, DESTDIR"
use "$scratch/final"
make_and_delete install CC=clang BACKEND=portable PREFIX="$prefix" DESTDIR="$scratch/stage"
[[ ! -e $prefix ]]
mv "$scratch/stage$prefix" "$prefix"
check_names
check_programs portable
check_callers clang clang++
[[ $(readelf -d "$prefix/lib/libaniso.so") != *blas* ]]
step "the proved caller"
check_proof
step "passed"
