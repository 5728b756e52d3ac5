/* Roots, powers and the Bures-Wasserstein distance. κ is the condition number that the problem
   itself has, and each property says which. */
#include "aniso.h"
#include "support/catalogue.h"
#include "support/exact.h"
#include "support/oracle.h"
#include "support/peer.h"
#include "support/runner.h"

static aniso_status raise_to(trial *t, size_t d, const double *a, double power, double *result) {
  describe_matrix(t, "A", d, d, a);
  describe(t, "power %.17g\n", power);
  size_t size = aniso_power_workspace(d);
  if (power == 0.5 && choose(t, 4))
    return aniso_sqrt(d, a, ANISO_DEFAULT_TOLERANCE, result, WORK(t, size));
  return aniso_power(d, a, power, ANISO_DEFAULT_TOLERANCE, result, WORK(t, size));
}

static double *power_of(trial *t, size_t d, const double *a, double power) {
  double *result = blank(t, d * d);
  EXPECT_OK(t, raise_to(t, d, a, power, result));
  describe_matrix(t, "result", d, d, result);
  EXPECT(t, is_symmetric(d, result));
  return result;
}

static wide *square_of(trial *t, size_t d, const double *s) {
  wide *cells = widen(t, d * d, s);
  return row_products(t, d, d, d, cells, cells);
}

static void root_squares_to_its_input(trial *t) {
  size_t d = t->size, cells = d * d;
  double *a = any_matrix(t, d), *root = power_of(t, d, a, 0.5);
  wide unit = order(d) * EPS * norm_of(cells, widen(t, cells, a));
  const char *name = "‖S² − A‖ / (d ε ‖A‖)";
  expect_ratio(t, name, error_of(t, cells, a, square_of(t, d, root)), unit);
  if (t->with_peer)
    note_peer(t, name, error_of(t, cells, a, square_of(t, d, peer_power(t, d, a, 0.5))), unit);
  if (d == 0) return;
  wide *values = eigenvalues_by_bisection(t, d, root);
  expect_ratio(t, "negative eigenvalue / (d ε ‖S‖)", fminl(values[d - 1], 0), d * EPS * values[0]);
}

/* κ is that of the equilibrated matrix: the grading itself must cost nothing. */
static void graded_root_keeps_small_cells(trial *t) {
  size_t d = t->size;
  double *a = catalogue_matrix(t, d, MATRIX_GRADED, 1);
  scale_by_power_of_two(d * d, a, choose_int(t, -450, 450));
  wide *cells = widen(t, d * d, a), unit = order(d) * EPS * equilibrated_condition(t, d, a, d);
  const char *name = "graded (S² − A) / (d ε κ)";
  expect_ratio(t, name, graded_error(d, square_of(t, d, power_of(t, d, a, 0.5)), cells), unit);
  if (t->with_peer)
    note_peer(t, name, graded_error(d, square_of(t, d, peer_power(t, d, a, 0.5)), cells), unit);
}

/* Variances from 1e-300 to 1e300 in one matrix, and dead coordinates among them. */
static void root_spans_the_whole_range(trial *t) {
  size_t d = t->size;
  double *a = definite_matrix(t, d, 1), *units = choose_units(t, d, t->variant);
  wide unit = order(d) * EPS * equilibrated_condition(t, d, a, d);
  if (d > 0 && choose(t, 2)) units[choose(t, d)] = 0;
  change_units(d, a, units);
  wide *square = square_of(t, d, power_of(t, d, a, 0.5));
  expect_ratio(t, "graded (S² − A) / (d ε κ)", graded_error(d, square, widen(t, d * d, a)), unit);
}

static void graded_root_matches_mpfr(trial *t) {
  size_t d = t->size;
  double *a = definite_matrix(t, d, 2);
  change_units(d, a, choose_units(t, d, choose_int(t, 0, 40)));
  double power = t->variant ? -0.5 : 0.5;
  wide *wanted = exact_root(t, d, a, power < 0);
  wide unit = order(d) * EPS * equilibrated_condition(t, d, a, d);
  const char *name = "graded error / (d ε κ)";
  expect_ratio(t, name, graded_error(d, widen(t, d * d, power_of(t, d, a, power)), wanted), unit);
  if (t->with_peer)
    note_peer(t, name, graded_error(d, widen(t, d * d, peer_power(t, d, a, power)), wanted), unit);
}

static void graded_singular_root_squares_to_its_input(trial *t) {
  size_t d = t->size, rank = choose(t, d);
  double *a = gram_of(t, rank, d, normals(t, rank * d));
  change_units(d, a, choose_units(t, d, choose_int(t, 0, 100)));
  wide unit = order(d) * EPS * norm_of(d * d, widen(t, d * d, a));
  expect_ratio(t, "‖S² − A‖ / (d ε ‖A‖)",
               error_of(t, d * d, a, square_of(t, d, power_of(t, d, a, 0.5))), unit);
}

/* The inverse of D H D is D⁻¹ H⁻¹ D⁻¹, and H is easy. */
static void graded_inverse_matches_lu(trial *t) {
  size_t d = t->size;
  double *a = definite_matrix(t, d, 2), *inverse = narrow(t, d * d, wide_identity(t, d));
  double *units = choose_units(t, d, choose_int(t, 0, choose(t, 2) ? 12 : 240));
  solve_by_lu(t, d, a, d, inverse);
  change_units(d, a, units);
  wide *wanted = widen(t, d * d, inverse);
  for (size_t e = 0; e < d * d; e++) wanted[e] /= units[e / d] * units[e % d];
  wide unit = order(d) * EPS * equilibrated_condition(t, d, a, d);
  const char *name = "graded error / (d ε κ)";
  expect_ratio(t, name, graded_error(d, widen(t, d * d, power_of(t, d, a, -1)), wanted), unit);
  if (t->with_peer)
    note_peer(t, name, graded_error(d, widen(t, d * d, peer_power(t, d, a, -1)), wanted), unit);
}

static double choose_power(trial *t) {
  static const double common[] = {-2, -1, -0.5, 0, 0.25, 0.5, 1, 2, 3};
  double any = choose_real(t, -3, 3);
  return choose(t, 2) ? common[choose(t, COUNT(common))] : any;
}

/* A change of ε‖A‖ moves λᵖ by |p| ε λ₁ λᵖ⁻¹, which is worst at one end of the spectrum. */
static void expect_power(trial *t, size_t d, double *a, size_t rank, double power) {
  size_t cells = d * d;
  if (choose(t, 2)) move_to_exponent(cells, a, choose_int(t, -960, 1020));
  wide *wanted = power_by_svd(t, d, a, rank, power), unit = 0;
  if (rank > 0) {
    wide *values = singular_values(t, d, d, widen(t, cells, a), NULL);
    wide slope = fmaxl(powl(values[0], power - 1), powl(values[rank - 1], power - 1));
    unit = d * ((1 + fabs(power)) * EPS * values[0] * slope + TINY);
  }
  double *result = blank(t, cells);
  aniso_status status = raise_to(t, d, a, power, result);
  if (!expect_ok_if_it_fits(t, status, largest_of(cells, wanted), cells, result)) return;
  EXPECT(t, is_symmetric(d, result));
  const char *name = "error / (d ε κ)";
  expect_ratio(t, name, error_of(t, cells, result, wanted), unit);
  if (t->with_peer)
    note_peer(t, name, error_of(t, cells, peer_power(t, d, a, power), wanted), unit);
}

static void powers_match_svd(trial *t) {
  size_t d = t->size;
  double *a = definite_matrix(t, d, 9);
  expect_power(t, d, a, d, choose_power(t));
}

/* Powers between 0 and 1 are left out: at a zero eigenvalue they have no finite condition number. */
static void powers_act_on_the_support(trial *t) {
  size_t d = t->size, rank = choose(t, d);
  double power = choose_power(t);
  double *basis = choose(t, 2) ? integer_basis(t, rank, d) : orthonormal_rows(t, rank, d);
  expect_power(t, d, gram_of(t, rank, d, basis), rank, power > 0 && power < 1 ? -power : power);
}

static double distance_of(trial *t, size_t d, const double *mean_p, const double *p,
                          const double *mean_q, const double *q) {
  describe_matrix(t, "P", d, d, p);
  describe_matrix(t, "Q", d, d, q);
  double distance = NAN;
  EXPECT_OK(t, aniso_distance(d, mean_p, p, mean_q, q, ANISO_DEFAULT_TOLERANCE, &distance,
                              WORK(t, aniso_distance_workspace(d))));
  describe(t, "distance %.17g\n", distance);
  EXPECT(t, distance >= 0);
  return distance;
}

static wide total_trace(trial *t, size_t d, const double *p, const double *q) {
  return trace_of(d, widen(t, d * d, p)) + trace_of(d, widen(t, d * d, q));
}

/* The error is that of the distance, not of its square, so cancellation in the traces would show.
   A rounding of P moves its root by ε √(κ ‖P‖), κ being the larger equilibrated condition number. */
static void distance_matches_mpfr(trial *t) {
  size_t d = t->size;
  double *p = definite_matrix(t, d, 6), *q = definite_matrix(t, d, 6);
  double step = t->variant ? choose_decades(t, -17, -1) : 1;
  for (size_t e = 0; e < d * d; e++) q[e] = (1 - step) * p[e] + step * q[e];
  int exponent = choose(t, 2) ? choose_int(t, -900, 1000) : 0;
  scale_by_power_of_two(d * d, p, exponent);
  scale_by_power_of_two(d * d, q, exponent - (t->variant ? 0 : choose_int(t, 0, 1) * 60));
  wide condition = fmaxl(equilibrated_condition(t, d, p, d), equilibrated_condition(t, d, q, d));
  wide unit = order(d) * EPS * sqrtl(condition * total_trace(t, d, p, q));
  wide wanted = sqrtl(exact_bures_squared(t, d, p, q));
  const char *name = "error / (d ε √(κ tr))";
  if (t->variant) {
    /* For a near pair the header promises more: an error relative to the distance itself. */
    wide *values = singular_values(t, d, d, widen(t, d * d, p), NULL);
    name = "relative error / (d ε κ)";
    if (d > 0 && step < 1e-4) unit = fminl(unit, d * EPS * wanted * values[0] / values[d - 1]);
  }
  expect_ratio(t, name, distance_of(t, d, NULL, p, NULL, q) - wanted, unit);
  if (t->with_peer) note_peer(t, name, peer_distance(t, d, p, q) - wanted, unit);
}

/* For P = AᵀA and Q = BᵀB the cross term is the sum of the singular values of A Bᵀ. The factors are
   integers, so singular P and Q are exact. */
static void distance_matches_svd_of_factors(trial *t) {
  size_t d = t->size + (size_t)t->variant;
  size_t rank_p = choose(t, 2) ? d : choose(t, d), rank_q = choose_up_to(t, d);
  double *a = integer_basis(t, rank_p, d), *b = integer_basis(t, rank_q, d);
  double *p = gram_of(t, rank_p, d, a), *q = gram_of(t, rank_q, d, b);
  wide *cross =
      row_products(t, rank_p, d, rank_q, widen(t, rank_p * d, a), widen(t, rank_q * d, b));
  wide *values = singular_values(t, rank_p, rank_q, cross, NULL), wanted = total_trace(t, d, p, q);
  wide unit = order(d) * EPS * wanted;
  for (size_t i = 0; i < smaller(rank_p, rank_q); i++) wanted -= 2 * values[i];
  const char *name = "error of the square / (d ε tr)";
  expect_ratio(t, name, powl(distance_of(t, d, NULL, p, NULL, q), 2) - wanted, unit);
  if (t->with_peer) note_peer(t, name, powl(peer_distance(t, d, p, q), 2) - wanted, unit);
}

static void equal_covariances_leave_the_gap_of_the_means(trial *t) {
  size_t d = t->size;
  double *p = any_matrix(t, d), *means[2];
  int exponent = choose_int(t, -1000, 1000);
  for (size_t i = 0; i < 2; i++) {
    means[i] = normals(t, d);
    scale_by_power_of_two(d, means[i], exponent);
    if (choose(t, 3) == 0) means[i] = NULL;
  }
  double *zero = filled(t, d, 0);
  wide wanted = error_of(t, d, means[0] ? means[0] : zero, widen(t, d, means[1] ? means[1] : zero));
  wide unit = order(d) * EPS * (wanted + sqrtl(total_trace(t, d, p, p)));
  expect_ratio(t, "error / (d ε (gap + √tr))",
               distance_of(t, d, means[0], p, means[1], copy_of(t, d * d, p)) - wanted, unit);
}

static void means_add_in_squares(trial *t) {
  size_t d = t->size;
  double *p = definite_matrix(t, d, 2), *q = definite_matrix(t, d, 2), *mean = normals(t, d);
  wide wanted = hypotl(distance_of(t, d, NULL, q, NULL, p), norm_of(d, widen(t, d, mean)));
  expect_ratio(t, "error / (d ε (gap + √tr))", distance_of(t, d, mean, p, NULL, q) - wanted,
               order(d) * EPS * (wanted + sqrtl(total_trace(t, d, p, q))));
}

static const property properties[] = {
    {"sqrt.catalogue", root_squares_to_its_input, 14, 140, 0},
    {"sqrt.graded", graded_root_keeps_small_cells, 12, 70, 0},
    {"sqrt.dead_coordinates", root_spans_the_whole_range, 8, 40, 60},
    {"sqrt.whole_range", root_spans_the_whole_range, 8, 40, 498},
    {"sqrt.mpfr", graded_root_matches_mpfr, 4, 18, false},
    {"sqrt.graded_singular", graded_singular_root_squares_to_its_input, 10, 40, 0},
    {"power.graded", graded_root_matches_mpfr, 4, 18, true},
    {"power.graded_inverse", graded_inverse_matches_lu, 10, 70, 0},
    {"power.definite", powers_match_svd, 12, 70, 0},
    {"power.singular", powers_act_on_the_support, 12, 70, 0},
    {"distance.apart", distance_matches_mpfr, 4, 18, false},
    {"distance.near", distance_matches_mpfr, 4, 18, true},
    {"distance.singular", distance_matches_svd_of_factors, 10, 70, 0},
    /* LAPACK's error in a zero eigenvalue grows with the order, and its root must not show. */
    {"distance.singular_48", distance_matches_svd_of_factors, 0, 0, 48},
    {"distance.equal", equal_covariances_leave_the_gap_of_the_means, 10, 70, 0},
    {"distance.means", means_add_in_squares, 8, 40, 0},
};

PROPERTY_MAIN(properties)
