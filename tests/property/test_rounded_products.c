/* The seam's products against rounded_update in spec/rounding.acsl, with no margin. It is all that
   an error bound assumes of OpenBLAS. */
#include "linalg/linalg.h"
#include "support/catalogue.h"
#include "support/exact.h"
#include "support/runner.h"

enum { GEMM, GEMM_ROWS, GEMM_COLUMNS, SYRK_ROWS, SYRK_COLUMNS };
enum { PLAIN, POSITIVE, SPREAD, UNDERFLOWING, OVERFLOWING, NOT_FINITE, KINDS };
/* Sums of products of doubles are exact at this precision, whatever their exponents. */
enum { PRODUCT_SUM_BITS = 4288, CELLS_CHECKED = 24 };

/* `power` is 1 for a factor, and 2 for a cell that a product is added to. */
static double *hard_cells(trial *t, size_t count, size_t kind, int power) {
  double *x = normals(t, count);
  for (size_t e = 0; e < count; e++) {
    if (kind == POSITIVE) x[e] = 1 + uniform(t) * 0x1p-20;
    if (kind == SPREAD) x[e] = ldexp(x[e], power * random_int(t, -500, 500));
    if (kind == UNDERFLOWING) x[e] = ldexp(x[e], power * random_int(t, -540, -520));
    if (kind == OVERFLOWING) x[e] = ldexp(x[e], power * random_int(t, 506, 511));
  }
  if (kind == NOT_FINITE && count) x[random_below(t, count)] = random_below(t, 2) ? NAN : INFINITY;
  return x;
}

static double *flipped(trial *t, size_t rows, size_t columns, const double *a) {
  return narrow(t, rows * columns, transposed(t, rows, columns, widen(t, rows * columns, a)));
}

/* `sums` is scratch for three numbers. */
static void expect_cell(trial *t, size_t k, const double *x, const double *y, int mode,
                        double before, double after, mpfr_ptr sums) {
  if (!isfinite(after)) return;
  EXPECT(t, mode == ANISO_STORE || isfinite(before));
  mpfr_ptr gap = sums, size = sums + 1, term = sums + 2;
  mpfr_set_d(gap, mode ? before : 0, NEAREST);
  mpfr_abs(size, gap, NEAREST);
  for (size_t s = 0; s < k; s++) {
    mpfr_set_d(term, mode == ANISO_SUBTRACT ? -x[s] : x[s], NEAREST);
    mpfr_mul_d(term, term, y[s], NEAREST);
    EXPECT(t, mpfr_number_p(term));
    mpfr_add(gap, gap, term, NEAREST);
    mpfr_abs(term, term, NEAREST);
    mpfr_add(size, size, term, NEAREST);
  }
  /* γ(k + 2) is (k + 2) / (2^53 - k - 2). */
  mpfr_sub_d(gap, gap, after, NEAREST);
  mpfr_mul_d(gap, gap, 0x1p53 - (double)(k + 2), MPFR_RNDA);
  mpfr_add_d(size, size, 0x1p-1020, NEAREST);
  mpfr_mul_ui(size, size, k + 2, MPFR_RNDZ);
  EXPECT(t, mpfr_cmpabs(gap, size) <= 0);
}

static void product_meets_its_contract(trial *t) {
  bool symmetric = t->variant >= SYRK_ROWS;
  size_t m = t->size + 1, n = symmetric ? m : 1 + choose_up_to(t, m), kind = choose(t, KINDS);
  size_t k = choose_up_to(t, choose(t, 4) ? 2 * m : 600);
  int mode = choose_int(t, ANISO_SUBTRACT, ANISO_ADD);
  describe(t, "m %zu, n %zu, k %zu, mode %d, kind %zu\n", m, n, k, mode, kind);
  double *a = hard_cells(t, m * k, kind, 1), *b = symmetric ? a : hard_cells(t, n * k, kind, 1);
  double *before = hard_cells(t, m * n, kind, 2), *c = copy_of(t, m * n, before);
  if (t->variant == GEMM) aniso_gemm(m, n, k, a, flipped(t, n, k, b), mode, c);
  if (t->variant == GEMM_ROWS) aniso_gemm_rows(m, n, k, a, b, mode, c);
  if (t->variant == GEMM_COLUMNS)
    aniso_gemm_columns(m, n, k, flipped(t, m, k, a), flipped(t, n, k, b), mode, c);
  if (t->variant == SYRK_ROWS) aniso_syrk_rows(m, k, a, mode, c);
  if (t->variant == SYRK_COLUMNS) aniso_syrk_columns(m, k, flipped(t, m, k, a), mode, c);

  mpfr_ptr sums = exact_zeros(t, 3, PRODUCT_SUM_BITS);
  for (size_t checked = 0; checked < smaller(m * n, CELLS_CHECKED); checked++) {
    size_t e = m * n <= CELLS_CHECKED ? checked : random_below(t, m * n), i = e / n, j = e % n;
    if (symmetric && j > i) continue;
    EXPECT(t, kind >= OVERFLOWING || isfinite(c[e]));
    expect_cell(t, k, a + i * k, b + j * k, mode, before[e], c[e], sums);
  }
}

static const property properties[] = {
    {"rounded.gemm", product_meets_its_contract, 20, 140, GEMM},
    {"rounded.gemm_rows", product_meets_its_contract, 20, 140, GEMM_ROWS},
    {"rounded.gemm_columns", product_meets_its_contract, 20, 140, GEMM_COLUMNS},
    {"rounded.syrk_rows", product_meets_its_contract, 20, 140, SYRK_ROWS},
    {"rounded.syrk_columns", product_meets_its_contract, 20, 140, SYRK_COLUMNS},
};

PROPERTY_MAIN(properties)
