#include "cli/precision.h"

#include <float.h>
#include <math.h>

/* Text with fewer digits, or fewer decimals, was more likely typed than rounded by a program. */
enum { ROUNDED_DIGITS = 6, ROUNDED_DECIMALS = 3, HALF_BITS = 11 };

static double rounding_of_digits(size_t digits) {
  return digits > DBL_DIG ? 0 : 5 * pow(10, -(double)digits);
}

static size_t cell_count(const cli_input *input) { return input->rows * input->columns; }

/* Whether every cell is a whole number of steps, up to the rounding of a double. */
static bool holds_multiples(const cli_input *input, double steps_in_one) {
  for (size_t i = 0; i < cell_count(input); i++) {
    double steps = input->values[i] * steps_in_one;
    if (!(fabs(steps - rint(steps)) <= 2 * DBL_EPSILON * fabs(steps))) return false;
  }
  return true;
}

/* Whole numbers from `limit` on have lost their last digits. */
static bool holds_integers(const cli_input *input, double limit) {
  for (size_t i = 0; i < cell_count(input); i++) {
    if (input->values[i] != rint(input->values[i]) || fabs(input->values[i]) >= limit) return false;
  }
  return true;
}

/* Floats stay floats when they are widened. Fractions such as 0.75 are floats too, but were not
   rounded to become so, which shows in their unused last bits. */
static bool holds_widened_floats(const cli_input *input) {
  bool rounded = false;
  for (size_t i = 0; i < cell_count(input); i++) {
    double value = input->values[i];
    if (fabs(value) > FLT_MAX || (double)(float)value != value) return false;
    int exponent;
    double bits = ldexp(frexp(value, &exponent), FLT_MANT_DIG - 4);
    rounded |= bits != rint(bits);
  }
  return rounded && !holds_integers(input, ldexp(1, FLT_MANT_DIG));
}

static double rounding_of_type(const cli_input *input) {
  size_t size = input->storage.float_size;
  if (size == 0) return 0;
  if (size > sizeof(float)) return holds_widened_floats(input) ? ANISO_FLOAT_ROUNDING : 0;
  bool is_half = size < sizeof(float);
  if (holds_integers(input, ldexp(1, is_half ? HALF_BITS : FLT_MANT_DIG))) return 0;
  return is_half ? ldexp(1, -HALF_BITS) : ANISO_FLOAT_ROUNDING;
}

double input_rounding(const cli_input *input) {
  if (!input->storage.is_text) return rounding_of_type(input);
  size_t digits = input->storage.digits;
  if (digits < ROUNDED_DIGITS) return 0;
  if (digits <= DBL_DIG && holds_integers(input, pow(10, (double)digits))) return 0;
  /* A float is printed with up to 9 digits, or with all of them. */
  bool single = digits <= FLT_DECIMAL_DIG || holds_widened_floats(input);
  return fmax(rounding_of_digits(digits), single ? ANISO_FLOAT_ROUNDING : 0);
}

/* The most decimals that a cell has, up to DBL_DECIMAL_DIG. */
static size_t decimals_of(const cli_input *matrix) {
  size_t decimals = matrix->storage.decimals;
  while (decimals < DBL_DECIMAL_DIG && !holds_multiples(matrix, pow(10, (double)decimals))) {
    decimals++;
  }
  return decimals;
}

aniso_precision input_precision(const cli_input *matrix) {
  aniso_precision precision = {.rounding = input_rounding(matrix)};
  size_t digits = matrix->storage.digits;
  if (!matrix->storage.is_text || digits > DBL_DIG) return precision;
  double smallest = INFINITY, trace = 0, six_digits = rounding_of_digits(ROUNDED_DIGITS);
  for (size_t i = 0; i < matrix->rows; i++) {
    double variance = fabs(matrix->values[i * matrix->columns + i]);
    if (variance > 0) smallest = fmin(smallest, variance);
    trace += variance;
  }
  size_t decimals = decimals_of(matrix);
  double cut = decimals < DBL_DECIMAL_DIG ? pow(10, -(double)decimals) / 2 : 0;
  double widest = decimals >= ROUNDED_DECIMALS ? 0.5 : rounding_of_digits(4);
  if (precision.rounding > 0) {
    /* With a fixed number of decimals, the smallest variance is the one with the fewest digits. */
    if (matrix->storage.decimals) {
      precision.rounding = fmax(precision.rounding, fmin(cut / smallest, six_digits));
    }
    return (aniso_precision){precision.rounding, widest, cut};
  }
  /* Exact for its rank, such text is still excused what its few digits could cause, as long as
     that is small beside the matrix as a whole. */
  double own = digits < 3 ? six_digits : fmax(rounding_of_digits(digits), six_digits);
  return (aniso_precision){0, fmax(own, fmin(cut / smallest, widest)),
                           fmin(six_digits * trace, DBL_MAX)};
}
