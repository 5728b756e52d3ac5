# Reads the macros of cblas.h, and prints why that OpenBLAS must not be used, if it must not.
$2 == "OPENBLAS_VERSION" && match($0, /[0-9]+\.[0-9]+\.[0-9]+/) {
  version = substr($0, RSTART, RLENGTH)
  split(version, part, ".")
  old = (part[1] * 1000 + part[2]) * 1000 + part[3] < 3021
}
$2 == "OPENBLAS_USE64BITINT" || $2 == "LAPACK_ILP64" { wide = 1 }
END {
  if (old) print "OpenBLAS " version " computes wrong products on some processors (0.3.21 does not)"
  else if (wide) print "This OpenBLAS has 64-bit integers"
}
