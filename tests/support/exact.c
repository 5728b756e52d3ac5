#include "support/exact.h"

/* Sums of doubles are exact at this precision, whatever their exponents. */
enum { SUM_BITS = 2304, MOST_ITERATIONS = 200 };

mpfr_ptr exact_zeros(trial *t, size_t count, mpfr_prec_t bits) {
  size_t bytes = mpfr_custom_get_size(bits);
  mpfr_ptr x = allocate(t, count * sizeof *x);
  char *digits = allocate(t, count * bytes);
  for (size_t i = 0; i < count; i++)
    (mpfr_custom_init_set)(x + i, MPFR_ZERO_KIND, 0, bits, digits + i * bytes);
  return x;
}

static mpfr_ptr copy_with_bits(trial *t, size_t count, const double *x, mpfr_prec_t bits) {
  mpfr_ptr y = exact_zeros(t, count, bits);
  for (size_t i = 0; i < count; i++) mpfr_set_d(y + i, x[i], NEAREST);
  return y;
}

mpfr_ptr exact_copy(trial *t, size_t count, const double *x) {
  return copy_with_bits(t, count, x, EXACT_BITS);
}

/* Several times faster than mpfr_get_ld, and good to the last bit or so. Spoils x. */
static wide take_wide(mpfr_ptr x) {
  if (!mpfr_regular_p(x)) return mpfr_get_d(x, NEAREST);
  long exponent = mpfr_get_exp(x);
  mpfr_set_exp(x, 0);
  double high = mpfr_get_d(x, NEAREST);
  mpfr_sub_d(x, x, high, NEAREST);
  return ldexpl((wide)high + mpfr_get_d(x, NEAREST), (int)exponent);
}

static wide *shares_of(trial *t, size_t n, const double *weights, mpfr_srcptr total, size_t ddof) {
  mpfr_ptr divisor = exact_zeros(t, 1, SUM_BITS), square = exact_zeros(t, 1, 128);
  for (size_t i = 0; i < n; i++) {
    mpfr_set_d(square, weights[i], NEAREST);
    mpfr_sqr(square, square, NEAREST);
    mpfr_add(divisor, divisor, square, NEAREST);
  }
  mpfr_mul_ui(divisor, divisor, ddof, NEAREST);
  mpfr_div(divisor, divisor, total, NEAREST);
  mpfr_sub(divisor, total, divisor, NEAREST);
  wide rounded = take_wide(divisor), *shares = wide_zeros(t, n);
  for (size_t i = 0; i < n; i++) shares[i] = weights[i] / rounded;
  return shares;
}

exact_moments exact_centring(trial *t, size_t n, size_t d, const double *x, const double *weights,
                             size_t ddof) {
  if (!weights) weights = filled(t, n, 1);
  mpfr_ptr w = copy_with_bits(t, n, weights, 53), column = exact_zeros(t, n, 53);
  mpfr_ptr total = exact_zeros(t, 2, SUM_BITS), mean = total + 1, term = exact_zeros(t, 1, 128);
  for (size_t i = 0; i < n; i++) mpfr_add(total, total, w + i, NEAREST);
  exact_moments m = {wide_zeros(t, d), wide_zeros(t, n * d), shares_of(t, n, weights, total, ddof)};
  for (size_t j = 0; j < d; j++) {
    mpfr_set_zero(mean, 1);
    for (size_t i = 0; i < n; i++) {
      mpfr_set_d(column + i, x[i * d + j], NEAREST);
      mpfr_mul(term, column + i, w + i, NEAREST);
      mpfr_add(mean, mean, term, NEAREST);
    }
    mpfr_div(mean, mean, total, NEAREST);
    for (size_t i = 0; i < n; i++) {
      mpfr_sub(term, column + i, mean, NEAREST);
      m.deviations[i * d + j] = take_wide(term);
    }
    m.mean[j] = take_wide(mean);
  }
  return m;
}

wide *exact_covariance(trial *t, size_t n, size_t d, const double *x, const double *weights,
                       size_t ddof) {
  exact_moments m = exact_centring(t, n, d, x, weights, ddof);
  return outer_sum(t, n, d, m.deviations, m.shares);
}

/* y -= factor · x, over `count` cells. */
static void subtract_multiple(size_t count, mpfr_ptr y, mpfr_srcptr factor, mpfr_srcptr x,
                              mpfr_ptr scratch) {
  for (size_t i = 0; !mpfr_zero_p(factor) && i < count; i++) {
    mpfr_mul(scratch, factor, x + i, NEAREST);
    mpfr_sub(y + i, y + i, scratch, NEAREST);
  }
}

mpfr_ptr exact_low_rank(trial *t, size_t d, size_t k, const double *factor, double floor_level) {
  mpfr_ptr c = exact_zeros(t, d * d, EXACT_BITS), f = copy_with_bits(t, k * d, factor, 53);
  mpfr_ptr scratch = exact_zeros(t, 1, 128);
  for (size_t i = 0; i < d; i++) {
    mpfr_set_d(c + i * d + i, -floor_level, NEAREST);
    for (size_t r = 0; r < k; r++)
      subtract_multiple(d, c + i * d, f + r * d + i, f + r * d, scratch);
  }
  for (size_t i = 0; i < d * d; i++) mpfr_neg(c + i, c + i, NEAREST);
  return c;
}

/* Overwrites b (d×columns) with a⁻¹b, and multiplies `determinant` by a's. Spoils a. No pivoting:
   the matrices are definite or products of such, and the precision absorbs any growth. */
static void eliminate(trial *t, size_t d, mpfr_ptr a, size_t columns, mpfr_ptr b,
                      mpfr_ptr determinant) {
  mpfr_ptr factor = exact_zeros(t, 2, mpfr_get_prec(determinant)), scratch = factor + 1;
  for (size_t k = 0; k < d; k++) {
    mpfr_ptr pivot = a + k * d + k;
    mpfr_mul(determinant, determinant, pivot, NEAREST);
    for (size_t i = k + 1; i < d; i++) {
      mpfr_div(factor, a + i * d + k, pivot, NEAREST);
      subtract_multiple(d - k - 1, a + i * d + k + 1, factor, pivot + 1, scratch);
      subtract_multiple(columns, b + i * columns, factor, b + k * columns, scratch);
    }
  }
  for (size_t k = d; k-- > 0;) {
    mpfr_ptr row = b + k * columns;
    for (size_t i = k + 1; i < d; i++)
      subtract_multiple(columns, row, a + k * d + i, b + i * columns, scratch);
    for (size_t j = 0; j < columns; j++) mpfr_div(row + j, row + j, a + k * d + k, NEAREST);
  }
}

wide exact_kl(trial *t, size_t d, const double *mean_p, mpfr_ptr p, const double *mean_q,
              mpfr_ptr q) {
  size_t columns = d + 1;
  mpfr_ptr gap = exact_zeros(t, d, EXACT_BITS), right = exact_zeros(t, d * columns, EXACT_BITS);
  mpfr_ptr sum = exact_zeros(t, 3, EXACT_BITS), det_p = sum + 1, det_q = sum + 2;
  for (size_t i = 0; i < d; i++) {
    mpfr_set_d(gap + i, mean_p ? mean_p[i] : 0, NEAREST);
    mpfr_sub_d(gap + i, gap + i, mean_q ? mean_q[i] : 0, NEAREST);
    /* tr(Q⁻¹P) - d as tr(Q⁻¹(P - Q)), so that equal Gaussians give exactly 0. */
    for (size_t j = 0; j < d; j++)
      mpfr_sub(right + i * columns + j, p + i * d + j, q + i * d + j, NEAREST);
    mpfr_set(right + i * columns + d, gap + i, NEAREST);
  }
  mpfr_set_ui(det_p, 1, NEAREST);
  mpfr_set_ui(det_q, 1, NEAREST);
  eliminate(t, d, q, columns, right, det_q);
  eliminate(t, d, p, 0, right, det_p);
  mpfr_div(sum, det_q, det_p, NEAREST);
  mpfr_log(sum, sum, NEAREST);
  for (size_t i = 0; i < d; i++) {
    mpfr_add(sum, sum, right + i * columns + i, NEAREST);
    mpfr_fma(sum, gap + i, right + i * columns + d, sum, NEAREST);
  }
  return take_wide(sum) / 2;
}

wide exact_dense_kl(trial *t, size_t d, const double *mean_p, const double *p, const double *mean_q,
                    const double *q) {
  return exact_kl(t, d, mean_p, exact_copy(t, d * d, p), mean_q, exact_copy(t, d * d, q));
}

static mpfr_ptr copy_of_wide(trial *t, size_t count, const wide *x, mpfr_prec_t bits) {
  mpfr_ptr y = exact_zeros(t, count, bits);
  for (size_t i = 0; i < count; i++) mpfr_set_ld(y + i, x[i], NEAREST);
  return y;
}

wide exact_eigenpair(trial *t, size_t n, size_t d, const wide *rows, wide value, wide *vector,
                     mpfr_prec_t bits) {
  mpfr_ptr y = copy_of_wide(t, n * d, rows, 64), z = copy_of_wide(t, d, vector, bits);
  mpfr_ptr shifted = exact_zeros(t, d * d, bits), scratch = exact_zeros(t, 1, 128);
  for (size_t i = 0; i < d; i++) {
    /* The shift is nudged, lest it be an eigenvalue exactly. */
    mpfr_set_ld(scratch, value, NEAREST);
    mpfr_mul_2si(scratch, scratch, -90, NEAREST);
    mpfr_set_ld(shifted + i * d + i, value, NEAREST);
    mpfr_add(shifted + i * d + i, shifted + i * d + i, scratch, NEAREST);
    for (size_t r = 0; r < n; r++)
      subtract_multiple(d, shifted + i * d, y + r * d + i, y + r * d, scratch);
  }
  eliminate(t, d, shifted, 1, z, exact_zeros(t, 1, bits));
  wide along = 0, *solved = wide_zeros(t, d);
  for (size_t j = 0; j < d; j++) {
    solved[j] = take_wide(z + j);
    along += solved[j] * vector[j];
  }
  wide length = norm_of(d, solved);
  for (size_t j = 0; j < d; j++) vector[j] = solved[j] / copysignl(length, along);
  return value - along / length / length;
}

static mpfr_ptr exact_identity(trial *t, size_t d, mpfr_prec_t bits) {
  mpfr_ptr a = exact_zeros(t, d * d, bits);
  for (size_t i = 0; i < d; i++) mpfr_set_ui(a + i * d + i, 1, NEAREST);
  return a;
}

static mpfr_ptr inverse_of(trial *t, size_t d, mpfr_srcptr a, mpfr_ptr determinant) {
  mpfr_prec_t bits = mpfr_get_prec(determinant);
  mpfr_ptr copy = exact_zeros(t, d * d, bits), inverse = exact_identity(t, d, bits);
  for (size_t i = 0; i < d * d; i++) mpfr_set(copy + i, a + i, NEAREST);
  eliminate(t, d, copy, d, inverse, determinant);
  return inverse;
}

static long largest_exponent(size_t count, mpfr_srcptr x) {
  long largest = mpfr_get_emin();
  for (size_t i = 0; i < count; i++)
    if (mpfr_regular_p(x + i) && mpfr_get_exp(x + i) > largest) largest = mpfr_get_exp(x + i);
  return largest;
}

/* x ← (2^shift x + 2^-shift other) / 2. Returns the exponent of the change, relative to x. */
static long average_into(size_t count, mpfr_ptr x, mpfr_ptr other, long shift) {
  for (size_t i = 0; i < count; i++) {
    mpfr_mul_2si(x + i, x + i, shift, NEAREST);
    mpfr_mul_2si(other + i, other + i, -shift, NEAREST);
    mpfr_sub(other + i, other + i, x + i, NEAREST);
    mpfr_div_2ui(other + i, other + i, 1, NEAREST);
    mpfr_add(x + i, x + i, other + i, NEAREST);
  }
  return largest_exponent(count, other) - largest_exponent(count, x);
}

/* Turns y into its root and returns the inverse root. Scaling by norms makes the steps few. */
static mpfr_ptr denman_beavers(trial *t, size_t d, mpfr_ptr y, mpfr_prec_t bits) {
  size_t cells = d * d;
  mpfr_ptr z = exact_identity(t, d, bits), unused = exact_zeros(t, 1, bits);
  long change = 0;
  /* Convergence is quadratic, so a change of a third of the digits leaves two thirds right. */
  for (int step = 0; d > 0 && change > -bits / 3; step++) {
    EXPECT(t, step < MOST_ITERATIONS);
    mpfr_ptr y_inverse = inverse_of(t, d, y, unused), z_inverse = inverse_of(t, d, z, unused);
    long shift = (largest_exponent(cells, y_inverse) + largest_exponent(cells, z_inverse) -
                  largest_exponent(cells, y) - largest_exponent(cells, z)) /
                 4;
    if (step >= 12) shift = 0;
    long y_change = average_into(cells, y, z_inverse, shift);
    long z_change = average_into(cells, z, y_inverse, shift);
    change = y_change > z_change ? y_change : z_change;
  }
  return z;
}

/* The precision grows with the range of the diagonal, which stands for the condition number. */
static mpfr_prec_t bits_for(size_t d, const double *a) {
  int least = DBL_MAX_EXP, most = -2 * DBL_MAX_EXP;
  for (size_t i = 0; i < d; i++) {
    int exponent = ilogb(a[i * d + i]);
    if (exponent < least) least = exponent;
    if (exponent > most) most = exponent;
  }
  return 192 + (d > 0 ? most - least : 0);
}

wide *exact_root(trial *t, size_t d, const double *a, bool inverse) {
  mpfr_prec_t bits = bits_for(d, a);
  mpfr_ptr y = copy_with_bits(t, d * d, a, bits), z = denman_beavers(t, d, y, bits);
  wide *root = wide_zeros(t, d * d);
  for (size_t i = 0; i < d * d; i++) root[i] = take_wide((inverse ? z : y) + i);
  return root;
}

wide exact_bures_squared(trial *t, size_t d, const double *p, const double *q) {
  if (same_bits(d * d, p, q)) return 0;
  mpfr_prec_t bits = bits_for(d, p) + bits_for(d, q);
  mpfr_ptr y = exact_zeros(t, d * d, bits), sum = exact_zeros(t, 2, bits);
  mpfr_ptr left = copy_with_bits(t, d * d, p, 53), right = copy_with_bits(t, d * d, q, 53);
  for (size_t i = 0; i < d; i++) {
    for (size_t j = 0; j < d; j++) {
      mpfr_neg(left + i * d + j, left + i * d + j, NEAREST);
      subtract_multiple(d, y + i * d, left + i * d + j, right + j * d, sum + 1);
    }
  }
  denman_beavers(t, d, y, bits);
  for (size_t i = 0; i < d * d; i += d + 1) {
    mpfr_add_d(sum, sum, p[i], NEAREST);
    mpfr_add_d(sum, sum, q[i], NEAREST);
    mpfr_sub(sum, sum, y + i, NEAREST);
    mpfr_sub(sum, sum, y + i, NEAREST);
  }
  return fmaxl(take_wide(sum), 0);
}
