/* The bounds on a least eigenvalue and on a root's error, against eigenpairs in MPFR. */
#include <fenv.h>
#ifdef __x86_64__
#include <pmmintrin.h>
#endif

#include "aniso.h"
#include "kernels/candidate/shift.h"
#include "kernels/certificate/least.h"
#include "linalg/layout.h"
#include "support/catalogue.h"
#include "support/exact.h"
#include "support/runner.h"

/* (A + Aᵀ) / 2 = Vᵀ D V, with D diagonal. */
typedef struct {
  size_t d;
  mpfr_ptr diagonal, basis, scratch;
} eigenpairs;

/* (x, y) becomes (c x - s y, s x + c y), where c and s are the first two cells of the scratch. */
static void rotate(mpfr_ptr x, mpfr_ptr y, mpfr_ptr scratch) {
  mpfr_fmms(scratch + 2, scratch, x, scratch + 1, y, NEAREST);
  mpfr_fmma(y, scratch + 1, x, scratch, y, NEAREST);
  mpfr_set(x, scratch + 2, NEAREST);
}

static void clear_cell(const eigenpairs *e, size_t p, size_t q) {
  size_t d = e->d;
  mpfr_ptr h = e->diagonal, angle = e->scratch + 2;
  mpfr_sub(angle, h + q * d + q, h + p * d + p, NEAREST);
  mpfr_div(angle, h + p * d + q, angle, NEAREST);
  mpfr_mul_2ui(angle, angle, 1, NEAREST);
  mpfr_atan(angle, angle, NEAREST);
  mpfr_div_2ui(angle, angle, 1, NEAREST);
  mpfr_sin_cos(e->scratch + 1, e->scratch, angle, NEAREST);
  for (size_t k = 0; k < d; k++) rotate(h + p * d + k, h + q * d + k, e->scratch);
  for (size_t k = 0; k < d; k++) rotate(h + k * d + p, h + k * d + q, e->scratch);
  for (size_t k = 0; k < d; k++) rotate(e->basis + p * d + k, e->basis + q * d + k, e->scratch);
}

/* By Jacobi's method, to 2^-200 of the largest cell. */
static eigenpairs exact_eigenpairs(trial *t, size_t d, const double *a) {
  eigenpairs e = {d, exact_copy(t, d * d, a), exact_zeros(t, d * d, EXACT_BITS),
                  exact_zeros(t, 3, EXACT_BITS)};
  for (size_t i = 0; i < d; i++) {
    mpfr_set_ui(e.basis + i * d + i, 1, NEAREST);
    for (size_t j = 0; j < d; j++) {
      mpfr_add_d(e.diagonal + i * d + j, e.diagonal + i * d + j, a[j * d + i], NEAREST);
      mpfr_div_2ui(e.diagonal + i * d + j, e.diagonal + i * d + j, 1, NEAREST);
    }
  }
  wide negligible = ldexpl(largest_of(d * d, widen(t, d * d, a)), -200);
  for (bool turned = true; turned;) {
    turned = false;
    for (size_t p = 0; p < d; p++)
      for (size_t q = p + 1; q < d; q++)
        if (fabsl(mpfr_get_ld(e.diagonal + p * d + q, NEAREST)) > negligible) {
          clear_cell(&e, p, q);
          turned = true;
        }
  }
  return e;
}

static wide least_of(const eigenpairs *e) {
  wide least = INFINITY;
  for (size_t p = 0; p < e->d; p++)
    least = fminl(least, mpfr_get_ld(e->diagonal + p * e->d + p, MPFR_RNDD));
  return least;
}

/* The worst cell of `root`, against the root of the positive part. */
static wide true_error(trial *t, const eigenpairs *e, const double *root) {
  size_t d = e->d;
  mpfr_ptr gap = exact_copy(t, d * d, root), level = e->scratch, part = e->scratch + 1;
  for (size_t p = 0; p < d; p++) {
    if (mpfr_sgn(e->diagonal + p * d + p) <= 0) continue;
    mpfr_sqrt(level, e->diagonal + p * d + p, NEAREST);
    for (size_t i = 0; i < d; i++) {
      mpfr_mul(part, level, e->basis + p * d + i, NEAREST);
      mpfr_neg(part, part, NEAREST);
      for (size_t j = 0; j < d; j++)
        mpfr_fma(gap + i * d + j, part, e->basis + p * d + j, gap + i * d + j, NEAREST);
    }
  }
  wide worst = 0;
  for (size_t k = 0; k < d * d; k++) worst = worse(worst, fabsl(mpfr_get_ld(gap + k, MPFR_RNDA)));
  return worst;
}

static double *root_of(trial *t, size_t d, const double *a) {
  double *root = blank(t, d * d);
  EXPECT_OK(t, aniso_sqrt(d, a, 1, root, WORK(t, aniso_power_workspace(d))));
  return root;
}

static double error_bound(trial *t, size_t d, const double *a, const double *root) {
  double error = NAN;
  describe_matrix(t, "A", d, d, a);
  describe_matrix(t, "root", d, d, root);
  EXPECT_OK(t, aniso_root_error(d, a, root, &error, WORK(t, aniso_root_error_workspace(d))));
  describe(t, "bound %g\n", error);
  return error;
}

static double least_bound(trial *t, size_t d, const double *a) {
  double least = NAN;
  describe_matrix(t, "A", d, d, a);
  EXPECT_OK(t, aniso_least_eigenvalue(d, a, &least, WORK(t, aniso_least_eigenvalue_workspace(d))));
  describe(t, "bound %g\n", least);
  return least;
}

/* Moves one cell or all, by up to the largest, and at times keeps the symmetry. */
static void corrupt(trial *t, size_t d, double *x) {
  double step = (double)largest_of(d * d, widen(t, d * d, x)) * choose_decades(t, -16, -0.5);
  size_t kind = choose(t, 4), only = random_below(t, larger(d * d, 1));
  for (size_t e = 0; e < d * d; e++)
    if (kind % 2 || e == only) x[e] += step * (2 * uniform(t) - 1);
  for (size_t e = 0; kind >= 2 && e < d * d; e++) x[e] = x[e % d * d + e / d];
}

/* The catalogue, with room above for what corruption adds. */
static double *roomy_matrix(trial *t, size_t d) {
  double *a = any_matrix(t, d);
  if (largest_of(d * d, widen(t, d * d, a)) > 0x1p1000) move_to_exponent(d * d, a, 1000);
  return a;
}

static void least_holds_and_is_tight(trial *t) {
  size_t d = t->size + 1;
  double *a = roomy_matrix(t, d);
  if (choose(t, 2)) corrupt(t, d, a);
  eigenpairs e = exact_eigenpairs(t, d, a);
  wide shortfall = least_of(&e) - least_bound(t, d, a),
       size = largest_of(d * d, widen(t, d * d, a));
  EXPECT(t, shortfall >= 0);
  expect_ratio(t, "shortfall / (d² ε max|a|)", shortfall,
               order(d * d) * (EPS * size + (size ? 16 * TINY : DBL_MIN)));
}

static void rough_least_holds_and_is_within_half(trial *t) {
  size_t d = t->size + 1;
  double *a = roomy_matrix(t, d);
  if (choose(t, 3) == 0) corrupt(t, d, a);
  aniso_mirror_lower(d, a);
  eigenpairs e = exact_eigenpairs(t, d, a);
  wide least = least_of(&e), size = largest_of(d * d, widen(t, d * d, a));
  double bound = aniso_bound_least(d, a, true, blank(t, aniso_least_eigenvalue_workspace(d)));
  EXPECT(t, bound <= least);
  EXPECT(t, bound >= fminl(least, least / 2) - 0x1p-35L * size - order(32 * d * d) * DBL_MIN);
}

static void least_holds_for_any_candidate(trial *t) {
  size_t d = t->size + 1;
  double *a = roomy_matrix(t, d), *l = blank(t, d * d);
  double shift = aniso_guess_shift(d, a, l, blank(t, aniso_least_eigenvalue_workspace(d)));
  if (choose(t, 2)) corrupt(t, d, l);
  if (choose(t, 2)) shift += fabs(a[0]) * choose_decades(t, -16, 0);
  double least = aniso_check_least(d, a, l, shift, blank(t, d * d));
  eigenpairs e = exact_eigenpairs(t, d, a);
  EXPECT(t, isfinite(least) && least <= least_of(&e));
  l[random_below(t, d * d)] = choose(t, 2) ? NAN : 1e200;
  EXPECT(t, !isfinite(aniso_check_least(d, a, l, shift, blank(t, d * d))));
}

/* One case of each kind at the full order, whatever the number of cases. */
static void least_is_positive_at_condition_1e11(trial *t) {
  static const matrix_kind kinds[] = {MATRIX_ONE_SMALL, MATRIX_GEOMETRIC};
  size_t d = t->index < COUNT(kinds) ? 256 : t->size + 1;
  matrix_kind kind = d == 256 ? kinds[t->index] : (matrix_kind)choose(t, DEFINITE_KINDS);
  EXPECT(t, least_bound(t, d, catalogue_matrix(t, d, kind, 1e11)) > 0);
}

static void root_bound_holds(trial *t) {
  size_t d = t->size;
  double *a = t->variant ? roomy_matrix(t, d) : any_matrix(t, d), *root = root_of(t, d, a);
  if (t->variant) corrupt(t, d, choose(t, 3) ? root : a);
  eigenpairs e = exact_eigenpairs(t, d, a);
  EXPECT(t, true_error(t, &e, root) <= error_bound(t, d, a, root));
}

/* Orders beyond the reach of MPFR. The root has small integers, so its square is exact. */
static void a_large_root_is_covered_tightly(trial *t) {
  size_t d = 32 + t->size, rank = 1 + choose(t, d);
  double *exact = gram_of(t, rank, d, integer_basis(t, rank, d)), lift = choose_int(t, 0, 3);
  for (size_t i = 0; i < d; i++) exact[i * d + i] += lift;
  double *a = gram_of(t, d, d, exact), *root = copy_of(t, d * d, exact);
  wide top = largest_of(d * d, widen(t, d * d, a)), gap = order(d * d) * EPS * top;
  EXPECT(t, error_bound(t, d, a, root) <= (lift > 0 ? 1.1 * gap / lift : 2 * sqrtl(d * gap)));
  corrupt(t, d, root);
  wide error = error_bound(t, d, a, root);
  for (size_t e = 0; e < d * d; e++) EXPECT(t, fabsl((wide)root[e] - exact[e]) <= error);
}

/* S² = A exactly, so only the least eigenvalue of S can tell that it is the wrong root. */
static void a_root_with_a_wrong_sign_is_covered(trial *t) {
  double small = ldexp(1, -choose_int(t, 0, 400));
  double a[] = {1, 0, 0, small * small}, root[] = {1, 0, 0, -small};
  EXPECT(t, error_bound(t, 2, a, root) >= 2 * small);
}

static void root_bound_is_tight(trial *t) {
  static const double conditions[] = {1e2, 1e8, 1e8}, limits[] = {1e-12, 1e-9, 1e-5};
  matrix_kind kind = t->variant == 2 ? MATRIX_DEFICIENT : (matrix_kind)choose(t, DEFINITE_KINDS);
  double *a = catalogue_matrix(t, 16, kind, conditions[t->variant]);
  EXPECT(t, error_bound(t, 16, a, root_of(t, 16, a)) < limits[t->variant]);
}

/* Calls one of the two bounds with a 2×2 matrix and a workspace that is short by `lack`. */
static void expect_refusal(trial *t, size_t d, const double *a, const double *root, double *bound,
                           size_t lack, aniso_status wanted) {
  size_t size = t->variant ? aniso_root_error_workspace(2) : aniso_least_eigenvalue_workspace(2);
  double before = bound ? *bound : 0, *work = blank(t, size);
  EXPECT_STATUS(t,
                t->variant ? aniso_root_error(d, a, root, bound, work, size - lack)
                           : aniso_least_eigenvalue(d, a, bound, work, size - lack),
                wanted);
  EXPECT(t, !bound || *bound == before);
}

static void bad_calls_are_refused(trial *t) {
  double a[] = {4, 0, 0, 1}, root[] = {2, 0, 0, 1}, bound = 7;
  const double nan[] = {1, NAN, 0, 1}, infinite[] = {1, 0, -INFINITY, 1};
  const double huge[] = {-DBL_MAX, -DBL_MAX, -DBL_MAX, -DBL_MAX};
  expect_refusal(t, ANISO_MAX_ORDER + 1, a, root, &bound, 0, ANISO_TOO_LARGE);
  expect_refusal(t, 2, NULL, root, &bound, 0, ANISO_NULL_POINTER);
  expect_refusal(t, 2, a, root, NULL, 0, ANISO_NULL_POINTER);
  expect_refusal(t, 2, a, root, &bound, 1, ANISO_WORKSPACE_TOO_SMALL);
  expect_refusal(t, 2, nan, root, &bound, 0, ANISO_NAN);
  expect_refusal(t, 2, infinite, root, &bound, 0, ANISO_INFINITE);
  expect_refusal(t, 2, a, root, a + 3, 0, ANISO_OVERLAP);
  expect_refusal(t, 2, huge, huge, &bound, 0, ANISO_NO_BOUND);
  if (t->variant) {
    expect_refusal(t, 2, a, NULL, &bound, 0, ANISO_NULL_POINTER);
    expect_refusal(t, 2, a, nan, &bound, 0, ANISO_NAN);
    expect_refusal(t, 2, a, root, root, 0, ANISO_OVERLAP);
  }
  double *work = filled(t, aniso_root_error_workspace(2), 0);
  size_t size = aniso_root_error_workspace(2);
  EXPECT_STATUS(t, aniso_root_error(2, a, root, work + 1, work, size), ANISO_OVERLAP);
  EXPECT_STATUS(t, aniso_least_eigenvalue(2, a, work + 1, work, size), ANISO_OVERLAP);
}

static void other_arithmetic_is_refused(trial *t) {
  double a[] = {4}, root[] = {2}, bound = 7;
  size_t size = aniso_root_error_workspace(1);
  double *work = blank(t, size);
  aniso_status wanted = ANISO_ROUNDING_MODE;
  fenv_t usual;
  fegetenv(&usual);
  if (t->index % 3 == 0) fesetround(FE_UPWARD);
#ifdef __x86_64__
  if (t->index % 3 == 1) _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
  if (t->index % 3 == 2) _mm_setcsr(_mm_getcsr() | _MM_DENORMALS_ZERO_ON);
  if (t->index % 3) wanted = ANISO_FLUSH_TO_ZERO;
#else
  if (t->index % 3) fesetround(FE_TOWARDZERO);
#endif
  aniso_status first = aniso_root_error(1, a, root, &bound, work, size);
  aniso_status second = aniso_least_eigenvalue(1, a, &bound, work, size);
  fesetenv(&usual);
  EXPECT(t, first == wanted && second == wanted && bound == 7);
}

void openblas_set_num_threads(int count) __attribute__((weak));

/* A thread keeps the flags of its birth. This one would take the last cell's square for zero, and
   so agree with the matrix. */
static void a_flushing_worker_does_no_harm(trial *t) {
  size_t d = t->index == 0 ? 256 : t->size + 1;
  double *a = filled(t, d * d, 0), *root = filled(t, d * d, 0), wrong = 0x1p-512;
  for (size_t i = 0; i + 1 < d; i++) {
    a[i * d + i] = 0x1p-1020;
    root[i * d + i] = 0x1p-510;
  }
  root[d * d - 1] = wrong;
  size_t size = aniso_root_error_workspace(d);
  double bound = 0, *work = blank(t, size);
  fenv_t usual;
  fegetenv(&usual);
#ifdef __x86_64__
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
#endif
  if (openblas_set_num_threads) openblas_set_num_threads(2);
  fesetenv(&usual);
  aniso_status status = aniso_root_error(d, a, root, &bound, work, size);
  if (openblas_set_num_threads) openblas_set_num_threads(1);
  EXPECT(t, status == ANISO_OK && bound >= wrong);
}

static const property properties[] = {
    {"least.holds", least_holds_and_is_tight, 5, 12, 0},
    {"least.rough", rough_least_holds_and_is_within_half, 5, 12, 0},
    {"least.corrupted", least_holds_for_any_candidate, 5, 9, 0},
    {"least.positive", least_is_positive_at_condition_1e11, 12, 40, 0},
    {"least.refusals", bad_calls_are_refused, 0, 0, 0},
    {"root_error.holds", root_bound_holds, 6, 17, 0},
    {"root_error.corrupted", root_bound_holds, 6, 9, 1},
    {"root_error.large", a_large_root_is_covered_tightly, 9, 100, 0},
    {"root_error.wrong_sign", a_root_with_a_wrong_sign_is_covered, 0, 0, 0},
    {"root_error.tight_at_1e2", root_bound_is_tight, 0, 0, 0},
    {"root_error.tight_at_1e8", root_bound_is_tight, 0, 0, 1},
    {"root_error.tight_if_singular", root_bound_is_tight, 0, 0, 2},
    {"root_error.refusals", bad_calls_are_refused, 0, 0, 1},
    {"root_error.arithmetic", other_arithmetic_is_refused, 0, 0, 0},
    {"root_error.flushing_worker", a_flushing_worker_does_no_harm, 3, 3, 0},
};

PROPERTY_MAIN(properties)
