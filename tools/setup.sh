#!/usr/bin/env bash
# setup.sh [GOAL]...: installs the missing Debian packages that these goals of make need, or that
# any goal needs if none is given. Lists those that the system does not offer.
set -euo pipefail

compiler='gcc make libc6-dev pkg-config'
blas='libopenblas-dev liblapacke-dev'
library=$compiler
[ "${BACKEND:-}" = portable ] || library+=" $blas"
programs="$library g++ libfast-float-dev libzip-dev zlib1g-dev librandom123-dev libinih-dev
  libjansson-dev"
drawing='gnuplot-nox fonts-dejavu-core'
data=dataset-fashion-mnist
kernel_tests="$compiler $blas python3 libcmocka-dev libmpfr-dev"
python='python3-dev python3-numpy'
packaging='git python3-venv python3-build python3-setuptools-whl python3-wheel-whl'
tests="$kernel_tests $programs $drawing $data $python python3-pytest python3-hypothesis"
[ "$(uname -m)" != x86_64 ] || tests+=' gcc-multilib'
provers="$compiler python3 frama-c-base why3 z3 cvc5"
clang='clang libclang-rt-dev libomp-dev'

needs_of() {
  case $1 in
    help | clean | distclean | uninstall | dist) ;;
    library | install-library) echo "$library" ;;
    python) echo "$library $python" ;;
    test-peers) echo "$library $python $data" ;;
    report) echo "$programs $drawing" ;;
    figures) echo "$programs $drawing $([ -n "${ANISO_DATA:-}" ] || echo $data)" ;;
    test-kernels | accuracy) echo "$kernel_tests" ;;
    error-report) echo "$kernel_tests $drawing" ;;
    test | sanitize) echo "$tests" ;;
    coverage) echo "$tests gcovr" ;;
    prove | proof-report | test-gate) echo "$provers" ;;
    mutants) echo "$provers $kernel_tests" ;;
    fuzz) echo "$programs $clang" ;;
    installcheck) echo "$programs $blas $provers $clang $python $packaging" ;;
    bench*) echo "$programs $blas $drawing $data $python libeigen3-dev time" ;;
    format) echo clang-format ;;
    lint) echo "$programs $kernel_tests $python $clang clang-format clang-tidy shellcheck flake8 mypy" ;;
    *) echo "$programs" ;;
  esac
}

[ $# -gt 0 ] || set -- coverage installcheck bench lint
mapfile -t packages < <(for goal in "$@"; do needs_of "$goal"; done | grep -o '[^ ]*' | sort -u)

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

"${as_root[@]}" apt-get update -qq
offered=() absent=()
for package in "${missing[@]}"; do
  # Without Pattern-Only, apt reads a name that it does not know as a regular expression.
  if [[ $(LC_ALL=C apt-cache -o APT::Cmd::Pattern-Only=true policy "$package") =~ Candidate:\ [0-9] ]]; then
    offered+=("$package")
  else
    absent+=("$package")
  fi
done

if [ ${#offered[@]} -gt 0 ]; then
  echo "setup: installing ${offered[*]}"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${offered[@]}" >/dev/null
fi
if [ ${#absent[@]} -gt 0 ]; then
  echo "setup: this system does not offer ${absent[*]}; see docs/installing.md" >&2
fi
