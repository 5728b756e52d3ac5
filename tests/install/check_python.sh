#!/usr/bin/env bash
# check_python.sh TARBALL PYTHON: installs the Python package in each way that pip offers, with no
# network, and uses it outside the source.
set -euo pipefail
python=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir 'the source'
tar --extract --file "$1" --directory 'the source' --strip-components 1

export PIP_NO_INDEX=1 PIP_FIND_LINKS=/usr/share/python-wheels PIP_DISABLE_PIP_VERSION_CHECK=1
unset MAKEFLAGS MAKELEVEL PYTHONPATH BACKEND
"$python" -m venv --system-site-packages environment

# install WHAT BACKEND
install() {
  environment/bin/pip install --quiet "$1"
  environment/bin/python -c 'import sys, aniso, importlib.resources as r
assert aniso.backend() == sys.argv[1], aniso.backend()
assert abs(aniso.sqrt([[5, 4], [4, 5]]) - [[2, 1], [1, 2]]).max() < 1e-14
assert (r.files(aniso) / "py.typed").is_file()' "$2"
  environment/bin/pip uninstall --quiet --yes aniso
  echo "ok   pip install ${1#"$scratch"/}: $2"
}

git -C 'the source' init --quiet
git -C 'the source' add --all
git -C 'the source' -c user.name=aniso -c user.email= commit --quiet --message source
# Only the build from the checkout is optimised, to save time.
VARIANT_FLAGS=-O0 STATIC_BLAS_LIBS=-labsent install "git+file://$scratch/the%20source" portable

install './the source' openblas
environment/bin/pip wheel --quiet --no-deps --wheel-dir packed './the source'
environment/bin/python -m build --sdist --outdir packed './the source' >build.log 2>&1 ||
  { cat build.log; exit 1; }
rm -rf 'the source'
install packed/aniso-*.whl openblas
VARIANT_FLAGS=-O0 install packed/aniso-*.tar.gz openblas
