#include "cli/precision.h"

#include <float.h>
#include <math.h>

#include "program/cell_rounding.h"

/* Text with fewer digits, or fewer decimals, was more likely typed than rounded by a program. */
enum { ROUNDED_DIGITS = 6, ROUNDED_DECIMALS = 3, HALF_BITS = 11 };

/* No cell of short text is excused more than this share of the largest variance. */
#define SHORT_TEXT_SHARE 3.2e-4

static double rounding_of_digits(size_t digits) {
  return digits > DBL_DIG ? 0 : 5 * pow(10, -(double)digits);
}

static size_t cell_count(const cli_input *input) { return input->rows * input->columns; }

/* How many cells are no whole number of 10^-decimals, beyond the rounding of a double. */
static size_t count_finer(const cli_input *input, double decimals) {
  double steps_in_one = pow(10, decimals);
  size_t count = 0;
  for (size_t i = 0; i < cell_count(input); i++) {
    double steps = input->values[i] * steps_in_one;
    if (fabs(steps - rint(steps)) > 2 * DBL_EPSILON * fabs(steps)) count++;
  }
  return count;
}

static double rounding_of_type(const cli_input *input) {
  size_t size = input->storage.float_size;
  int bits = size > sizeof(float) ? DBL_MANT_DIG : size < sizeof(float) ? HALF_BITS : FLT_MANT_DIG;
  return size == 0 ? 0 : io_cell_rounding(cell_count(input), input->values, bits);
}

double input_rounding(const cli_input *input) {
  if (!input->storage.is_text) return rounding_of_type(input);
  size_t digits = input->storage.digits;
  bool is_cut = input->storage.decimals >= ROUNDED_DIGITS && digits >= 4;
  if (digits < ROUNDED_DIGITS && !is_cut) return 0;
  size_t cells = cell_count(input);
  if (digits <= DBL_DIG && io_are_integers(cells, input->values, pow(10, (double)digits))) return 0;
  /* A float is printed with up to 9 digits, or with all of them. */
  bool single =
      digits <= FLT_DECIMAL_DIG || io_cell_rounding(cells, input->values, DBL_MANT_DIG) > 0;
  return fmax(rounding_of_digits(digits), single ? ANISO_FLOAT_ROUNDING : 0);
}

/* The most decimals that a cell has, up to DBL_DECIMAL_DIG. */
static size_t decimals_of(const cli_input *matrix) {
  size_t decimals = matrix->storage.decimals;
  while (decimals < DBL_DECIMAL_DIG && count_finer(matrix, (double)decimals) > 0) decimals++;
  return decimals;
}

/* Rounding to decimals leaves nine cells in ten with all of them, also where zeros are stripped. */
static bool is_cut_to(const cli_input *matrix, size_t decimals) {
  if (matrix->storage.decimals) return true;
  size_t filled = 0;
  for (size_t i = 0; i < cell_count(matrix); i++) filled += matrix->values[i] != 0;
  return 2 * count_finer(matrix, (double)decimals - 1) > filled;
}

aniso_precision input_precision(const cli_input *matrix) {
  double rounding = input_rounding(matrix);
  size_t digits = matrix->storage.digits;
  if (!matrix->storage.is_text || digits > DBL_DIG) return (aniso_precision){.rounding = rounding};
  double smallest = INFINITY, largest = 0, trace = 0;
  for (size_t i = 0; i < matrix->rows; i++) {
    double variance = fabs(matrix->values[i * matrix->columns + i]);
    if (variance > 0) smallest = fmin(smallest, variance);
    largest = fmax(largest, variance);
    trace += variance;
  }
  size_t decimals = decimals_of(matrix);
  double cut = decimals < DBL_DECIMAL_DIG ? pow(10, -(double)decimals) / 2 : 0;
  double own = rounding_of_digits(digits), six_digits = rounding_of_digits(ROUNDED_DIGITS);
  double four_digits = rounding_of_digits(4);
  double widest = decimals >= ROUNDED_DECIMALS ? 0.5 : four_digits;
  /* The smallest variance has the fewest digits. It is not allowed to speak for much larger ones. */
  if ((rounding > 0 || decimals >= ROUNDED_DIGITS) && is_cut_to(matrix, decimals) && digits >= 4) {
    double coarsest = fmin(fmax(10 * own, six_digits), four_digits);
    rounding = fmax(rounding, fmin(cut / smallest, coarsest));
  }
  if (rounding > 0) return (aniso_precision){rounding, widest, cut};
  /* Exact for its rank, short text is still excused what its few digits could cause, as long as
     that is small beside the matrix as a whole. */
  double leeway = digits < 3 ? six_digits : fmax(own, six_digits);
  double by_digits = fmax(cut, leeway * largest);
  double by_size = fmax(SHORT_TEXT_SHARE * largest, six_digits * trace);
  if (decimals >= ROUNDED_DECIMALS && is_cut_to(matrix, decimals)) smallest = 0;
  return (aniso_precision){0, fmax(leeway, fmin(cut / smallest, widest)), fmin(by_digits, by_size)};
}
