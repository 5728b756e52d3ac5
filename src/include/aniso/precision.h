/* The one rule by which a square matrix is taken as a covariance, and given a rank. It looks at the
   correlation matrix R, so that no coordinate's unit changes the verdict, and at the relative
   rounding r of the cells, which is at least ε.

   - Asymmetry and negative eigenvalues of R are repaired up to √r, which is held to 3e-4 but is no
     less than rounding the cells can cause. More is ANISO_ASYMMETRIC or ANISO_INDEFINITE.
   - An eigenvalue of R is zero up to the largest of 16·d·ε, 2r times R's longest row, and four
     times the violation that was repaired.
   - Subtraction, as in conditioning, leaves errors of 16·d·ε of the largest variance. They are
     repaired up to 3e-4 in R, and a failing coordinate whose whole row is that small is a constant.
     Any other negative variance is refused.

   Scaling, powers, the distance and the KL apply this rule when their tolerance is the default.
   They take the cells as exact doubles; their _rounded forms take a precision, and say what they
   found. A tolerance of your own replaces the rule, as each header describes, and finds nothing. */
#ifndef ANISO_PRECISION_H
#define ANISO_PRECISION_H

#include <stdbool.h>

#include "aniso/status.h"

/* All zero for exact doubles. Each field lies in [0, 1), but `absolute` may be larger. */
typedef struct {
  double rounding; /* r: ANISO_FLOAT_ROUNDING, or 5·10^-p for p significant digits */
  /* Cells that are typed, or cut to some decimals, may be off by `absolute` or by `leeway` times
     their size, whichever is less. That excuses a violation, but makes no eigenvalue zero. */
  double leeway, absolute;
} aniso_precision;

/* The rounding of cells that were floats. */
#define ANISO_FLOAT_ROUNDING 1.1920928955078125e-7

typedef enum {
  ANISO_FLAW_NONE,
  ANISO_FLAW_ASYMMETRY,   /* the cell differs from its mirror image */
  ANISO_FLAW_VARIANCE,    /* a negative variance, or a covariance with a constant */
  ANISO_FLAW_CORRELATION, /* the cell's correlation exceeds 1 */
  ANISO_FLAW_EIGENVALUE   /* a negative one, which lies mostly along the row and the column */
} aniso_flaw;

/* What the rule found. A kernel writes it, unless it is null, also when the rule refuses. */
typedef struct {
  size_t rank;     /* of an accepted matrix */
  bool repaired;   /* the kernel worked on a repaired copy */
  aniso_flaw flaw; /* the cause of a refusal, or else the worst that was repaired */
  size_t row, column;
  /* The flaw's size and its limit, in R; for ANISO_FLAW_VARIANCE, in the matrix's own units. */
  double violation, allowed;
} aniso_finding;

#ifdef __FRAMAC__
#include "spec/precision.acsl"
#endif

ANISO_API size_t aniso_inspect_workspace(size_t d);

/* Applies the rule to a (d×d), and computes nothing else. */
/*@ behavior promise:
    ensures rank: \result == ANISO_OK && finding != \null ==> finding->rank <= d;
    ensures full_rank: \result == ANISO_OK && finding != \null && precision.rounding == 0 &&
      plainly_definite{Pre}(a, d) ==> finding->rank == d; */
ANISO_API aniso_status aniso_inspect(size_t d, const double *a, aniso_precision precision,
                                     aniso_finding *finding, double *work, size_t work_size);

#ifdef __FRAMAC__
#include "spec/calls/precision.h"
#endif

#endif
