/* The inputs of the properties: matrices after LAPACK's test catalogue, and awkward samples. */
#ifndef TESTS_SUPPORT_CATALOGUE_H
#define TESTS_SUPPORT_CATALOGUE_H

#include "support/wide.h"

typedef enum {
  MATRIX_IDENTITY,
  MATRIX_DIAGONAL,
  MATRIX_EVEN,
  MATRIX_GEOMETRIC,
  MATRIX_ONE_LARGE, /* the other eigenvalues cluster at the bottom */
  MATRIX_ONE_SMALL, /* and here at the top */
  MATRIX_TWO_CLUSTERS,
  MATRIX_TRIDIAGONAL, /* Wilkinson's, shifted: its eigenvalues come in very close pairs */
  DEFINITE_KINDS,
  MATRIX_GRADED = DEFINITE_KINDS,
  MATRIX_ZERO,
  MATRIX_DEFICIENT, /* its zero eigenvalues are rounded to either side */
  MATRIX_SINGULAR,  /* small integers, so exactly singular */
  MATRIX_KINDS
} matrix_kind;

double *normals(trial *t, size_t count);
double *small_integers(trial *t, size_t count, int largest);
/* k ≤ d orthonormal rows of length d. */
double *orthonormal_rows(trial *t, size_t k, size_t d);
/* k ≤ d independent rows of small integers, some of whose columns may be zero. */
double *integer_basis(trial *t, size_t k, size_t d);
/* BᵀB for the k rows of b, rounded once. */
double *gram_of(trial *t, size_t k, size_t d, const double *b);
double *with_spectrum(trial *t, size_t d, const double *values);
/* k values that fall from about 1 by up to `decades`, at times with ties. */
double *falling_values(trial *t, size_t k, double decades);

/* Symmetric positive semidefinite, with a norm near 1 unless it is graded or of integers. */
double *catalogue_matrix(trial *t, size_t d, matrix_kind kind, double condition);
/* A definite kind, with a condition number of up to 10^decades. */
double *definite_matrix(trial *t, size_t d, double decades);
/* Any kind, with a condition number of up to 1/ε, and at times near overflow or underflow. */
double *any_matrix(trial *t, size_t d);

/* n draws (n×d) from N(0, a). */
double *samples_from(trial *t, size_t n, size_t d, const double *a);
/* Either, both or neither is null; they differ by about `gap`. */
void choose_means(trial *t, size_t d, double gap, double **mean_p, double **mean_q);

/* d units within 2^±bits: in order, in reverse, shuffled or in two groups. They are powers of two,
   so changing to them is exact. */
double *choose_units(trial *t, size_t d, int bits);
/* aᵢⱼ times unitsᵢ unitsⱼ, and xᵢⱼ times unitsⱼ. */
void change_units(size_t d, double *a, const double *units);
void scale_columns(size_t n, size_t d, double *x, const double *units);
void scale_by_power_of_two(size_t count, double *x, int exponent);
/* Scales by a power of two so that the largest cell has this exponent. */
void move_to_exponent(size_t count, double *x, int exponent);

typedef enum {
  SAMPLES_PLAIN,
  SAMPLES_OFFSET,   /* a spread of as little as a few units in the last place */
  SAMPLES_OUTLIER,  /* one row, mostly the first, far from the others */
  SAMPLES_UNITS,    /* each column at a scale of its own */
  SAMPLES_CONSTANT, /* some columns or all, up to the largest double */
  SAMPLES_HUGE,     /* sums of squares overflow, and at times the answer does */
  SAMPLES_TINY,     /* squares underflow, and at times the samples are subnormal */
  SAMPLES_DRIFTING, /* level and spread change from row to row */
  SAMPLE_KINDS,
  SAMPLES_ANY = SAMPLE_KINDS
} sample_kind;

double *catalogue_samples(trial *t, size_t n, size_t d, sample_kind kind);

typedef enum {
  WEIGHTS_PLAIN,    /* some may be zero */
  WEIGHTS_SCALED,   /* all huge or all tiny */
  WEIGHTS_SPREAD,   /* over up to 100 decades */
  WEIGHTS_DOMINANT, /* one outweighs the rest, so Σw - Σw²/Σw cancels */
  WEIGHT_KINDS
} weight_kind;

/* At least two are positive, if n allows. */
double *catalogue_weights(trial *t, size_t n, weight_kind kind);

#endif
