#!/bin/sh
# find-peers.sh PYTHON FOLDER: prints a Python that has the packages which the benchmark and the
# tests set beside aniso. That is PYTHON if it has them, or else the one in FOLDER, which micromamba
# creates if it is installed.
set -eu

packages='numpy scipy pandas pytorch-cpu threadpoolctl scikit-learn dask-core pytest hypothesis'

has_peers() {
  "$1" -c 'import importlib.util as u
peers = "numpy scipy pandas torch threadpoolctl sklearn dask pytest hypothesis".split()
raise SystemExit(not all(map(u.find_spec, peers)))' 2>/dev/null
}

if has_peers "$1"; then
  echo "$1"
elif has_peers "$2/bin/python"; then
  echo "$2/bin/python"
elif command -v micromamba >/dev/null; then
  echo "$1 lacks some of $packages, so they are being installed from conda-forge in $2" >&2
  # shellcheck disable=SC2086 # a list of words
  micromamba create --yes --quiet --prefix "$2" --override-channels --channel conda-forge \
    $packages >&2
  echo "$2/bin/python"
else
  cat >&2 <<END
$1 lacks some of these packages. Get them from conda-forge:
  conda create --prefix ./peers --channel conda-forge $packages
and give make PYTHON=./peers/bin/python. With micromamba on PATH, make does this by itself.
END
  exit 1
fi
