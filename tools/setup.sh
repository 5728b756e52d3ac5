#!/usr/bin/env bash
# Installs the Debian packages that aniso needs and that are missing. Without apt, lists them.
set -euo pipefail

packages=(
  # the library
  gcc make libc6-dev pkg-config libopenblas-dev liblapacke-dev
  # the two programs
  libcsv-dev zlib1g-dev librandom123-dev libinih-dev libjansson-dev
  # the figures
  gnuplot-nox fonts-dejavu-core dataset-fashion-mnist
  # the proofs
  python3 frama-c-base why3 z3 cvc5
  # tests, coverage, fuzzing and benchmarks
  libcmocka-dev libmpfr-dev gcovr g++ clang libclang-rt-dev libomp-dev libeigen3-dev time
  # lint
  clang-format clang-tidy shellcheck flake8 mypy
)

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
  echo "setup: there is no apt here. Install your system's versions of these Debian 12 packages:"
  printf '  %s\n' "${packages[@]}"
  exit 0
fi

missing=()
for package in "${packages[@]}"; do
  status=$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null || true)
  [[ $status == installed* ]] || missing+=("$package")
done
if [ ${#missing[@]} -eq 0 ]; then
  echo "setup: nothing is missing"
  exit 0
fi

as_root=()
if [ "$(id -u)" -ne 0 ]; then
  if ! command -v sudo >/dev/null; then
    echo "setup: sudo is missing. As root, run: apt-get install ${missing[*]}" >&2
    exit 1
  fi
  as_root=(sudo)
fi

echo "setup: installing ${missing[*]}"
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
  apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
