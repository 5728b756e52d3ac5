#!/bin/sh
# embed.sh SYMBOL FILE...: prints C source that holds the files, as config/built_in.h declares.
set -eu

echo '#include "config/built_in.h"'
echo "const built_in_file $1[] = {"
shift
for file in "$@"; do
  name=${file##*/}
  printf '  {"%s",\n' "${name%.*}"
  LC_ALL=C sed 's/[\\"?]/\\&/g; s/.*/   "&\\n"/' "$file"
  echo '  },'
done
echo '  {0, 0}};'
