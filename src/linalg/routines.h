/* The routines of the seam and their contracts. There is no include guard: linalg/linalg.h reads
   this file to declare aniso_NAME, and portable/portable.h to declare aniso_portable_NAME. */

/* A B into c (m×n), for a m×k and b k×n. `mode` is ANISO_STORE, ANISO_ADD or ANISO_SUBTRACT. */
/*@ requires shape(m, k) && shape(k, n) && shape(m, n) && -1 <= mode <= 1;
    requires \valid_read(a + CELLS(m, k)) && \valid_read(b + CELLS(k, n));
    requires \valid(c + CELLS(m, n));
    requires \separated(c + CELLS(m, n), a + CELLS(m, k));
    requires \separated(c + CELLS(m, n), b + CELLS(k, n));
    assigns c[CELLS(m, n)];
    ensures product: \forall integer i, j; 0 <= i < m && 0 <= j < n ==>
      PRODUCT_CELL(AT(c, n, i, j), mode, \old(AT(c, n, i, j)), mat_dot{Pre}(a, k, b, n, i, j, k),
                   abs_mat_dot{Pre}(a, k, b, n, i, j, k), k); */
void SEAM(gemm)(size_t m, size_t n, size_t k, const double *a, const double *b, int mode,
                double *c);

/* A Bᵀ into c (m×n), for a m×k and b n×k. */
/*@ requires shape(m, k) && shape(n, k) && shape(m, n) && -1 <= mode <= 1;
    requires \valid_read(a + CELLS(m, k)) && \valid_read(b + CELLS(n, k));
    requires \valid(c + CELLS(m, n));
    requires \separated(c + CELLS(m, n), a + CELLS(m, k));
    requires \separated(c + CELLS(m, n), b + CELLS(n, k));
    assigns c[CELLS(m, n)];
    ensures product: \forall integer i, j; 0 <= i < m && 0 <= j < n ==>
      PRODUCT_CELL(AT(c, n, i, j), mode, \old(AT(c, n, i, j)), row_dot{Pre}(a, b, k, i, j, k),
                   abs_row_dot{Pre}(a, b, k, i, j, k), k); */
void SEAM(gemm_rows)(size_t m, size_t n, size_t k, const double *a, const double *b, int mode,
                     double *c);

/* Aᵀ B into c (m×n), for a k×m and b k×n. */
/*@ requires shape(k, m) && shape(k, n) && shape(m, n) && -1 <= mode <= 1;
    requires \valid_read(a + CELLS(k, m)) && \valid_read(b + CELLS(k, n));
    requires \valid(c + CELLS(m, n));
    requires \separated(c + CELLS(m, n), a + CELLS(k, m));
    requires \separated(c + CELLS(m, n), b + CELLS(k, n));
    assigns c[CELLS(m, n)];
    ensures product: \forall integer i, j; 0 <= i < m && 0 <= j < n ==>
      PRODUCT_CELL(AT(c, n, i, j), mode, \old(AT(c, n, i, j)), col_dot{Pre}(a, m, b, n, i, j, k),
                   abs_col_dot{Pre}(a, m, b, n, i, j, k), k); */
void SEAM(gemm_columns)(size_t m, size_t n, size_t k, const double *a, const double *b, int mode,
                        double *c);

/* The lower triangle of X Xᵀ into c (n×n), for x n×k. Cells above the diagonal are scratch. */
/*@ requires shape(n, k) && shape(n, n) && -1 <= mode <= 1;
    requires \valid_read(x + CELLS(n, k)) && \valid(c + CELLS(n, n));
    requires \separated(c + CELLS(n, n), x + CELLS(n, k));
    assigns c[CELLS(n, n)];
    ensures product: \forall integer i, j; 0 <= j <= i < n ==>
      PRODUCT_CELL(AT(c, n, i, j), mode, \old(AT(c, n, i, j)), row_dot{Pre}(x, x, k, i, j, k),
                   abs_row_dot{Pre}(x, x, k, i, j, k), k); */
void SEAM(syrk_rows)(size_t n, size_t k, const double *x, int mode, double *c);

/* The lower triangle of Xᵀ X into c (n×n), for x k×n. Cells above the diagonal are scratch. */
/*@ requires shape(k, n) && shape(n, n) && -1 <= mode <= 1;
    requires \valid_read(x + CELLS(k, n)) && \valid(c + CELLS(n, n));
    requires \separated(c + CELLS(n, n), x + CELLS(k, n));
    assigns c[CELLS(n, n)];
    ensures product: \forall integer i, j; 0 <= j <= i < n ==>
      PRODUCT_CELL(AT(c, n, i, j), mode, \old(AT(c, n, i, j)), col_dot{Pre}(x, n, x, n, i, j, k),
                   abs_col_dot{Pre}(x, n, x, n, i, j, k), k); */
void SEAM(syrk_columns)(size_t n, size_t k, const double *x, int mode, double *c);

/* A = L Lᵀ, from the lower triangle of a. Returns false at a pivot that is not positive. */
/*@ requires order(n) && \valid_read(a + CELLS(n, n)) && \valid(l + CELLS(n, n));
    requires \separated(a + CELLS(n, n), l + CELLS(n, n));
    assigns l[CELLS(n, n)];
    ensures lower: \result ==> lower_triangular(l, n);
    ensures positive: \result ==> positive_diagonal(l, n);
    ensures product: \result ==> \forall integer i, j; 0 <= j <= i < n ==>
      row_dot(l, l, n, i, j, n) == \old(AT(a, n, i, j));
    ensures failure: !\result ==> \exists integer j; failed_pivot{Pre, Post}(a, l, n, j); */
bool SEAM(cholesky)(size_t n, const double *a, double *l);

/* Cholesky with the largest remaining diagonal cell as each pivot, until none exceeds `threshold`.
   Returns the rank r. The rows of f (n×n) stay in the order of a's, and its columns from r on are
   zero. Rows pivots[0], ..., pivots[r-1] of f form a lower triangle. A - F Fᵀ is zero in the pivots'
   rows and columns; the rest of it, the Schur complement, is small only if A is semidefinite. */
/*@ requires order(n) && threshold >= 0 && \valid_read(a + CELLS(n, n)) && symmetric(a, n);
    requires \valid(f + CELLS(n, n)) && \valid(pivots + (0 .. n - 1));
    requires \valid(work + (0 .. ANISO_PIVOTED_WORK(n) - 1));
    requires \separated(a + CELLS(n, n), f + CELLS(n, n), pivots + (0 .. n - 1),
                        work + (0 .. ANISO_PIVOTED_WORK(n) - 1));
    assigns f[CELLS(n, n)], pivots[0 .. n - 1], work[0 .. ANISO_PIVOTED_WORK(n) - 1];
    ensures rank: \result <= n;
    ensures pivots: \forall integer s; 0 <= s < \result ==> is_index(pivots[s], n);
    ensures positive: \forall integer s; 0 <= s < \result ==>
      is_positive(AT(f, n, as_index(pivots[s]), s));
    ensures lower: \forall integer s, t; 0 <= s < \result && s < t < n ==>
      is_zero(AT(f, n, as_index(pivots[s]), t));
    ensures narrow: \forall integer i, t; 0 <= i < n && \result <= t < n ==>
      is_zero(AT(f, n, i, t));
    ensures product: \forall integer i, s; 0 <= i < n && 0 <= s < \result ==>
      \let p = as_index(pivots[s]); row_dot(f, f, n, i, p, \result) == \old(AT(a, n, i, p));
    ensures remainder: \forall integer i; 0 <= i < n ==>
      \old(AT(a, n, i, i)) - row_dot(f, f, n, i, i, \result) <= threshold; */
size_t SEAM(cholesky_pivoted)(size_t n, const double *a, double threshold, double *f,
                              double *pivots, double *work);

/* Solves L X = B in place, for l n×n and b n×m. */
/*@ requires order(n) && shape(n, m) && \valid_read(l + CELLS(n, n)) && \valid(b + CELLS(n, m));
    requires \separated(l + CELLS(n, n), b + CELLS(n, m));
    requires lower_triangular(l, n) && positive_diagonal(l, n);
    assigns b[CELLS(n, m)];
    ensures solved: \forall integer i, j; 0 <= i < n && 0 <= j < m ==>
      mat_dot(l, n, b, m, i, j, n) == \old(AT(b, m, i, j)); */
void SEAM(solve)(size_t n, size_t m, const double *l, double *b);

/* The same for a lower triangular b (n×n), whose zeros save OpenBLAS two thirds of the work. */
/*@ requires order(n) && \valid_read(l + CELLS(n, n)) && \valid(b + CELLS(n, n));
    requires \separated(l + CELLS(n, n), b + CELLS(n, n));
    requires lower_triangular(l, n) && positive_diagonal(l, n) && lower_triangular(b, n);
    assigns b[CELLS(n, n)];
    ensures lower: lower_triangular(b, n);
    ensures solved: \forall integer i, j; 0 <= i < n && 0 <= j < n ==>
      mat_dot(l, n, b, n, i, j, n) == \old(AT(b, n, i, j)); */
void SEAM(solve_triangular)(size_t n, const double *l, double *b);

/* A = Vᵀ D V with V orthogonal. `a` holds A on entry and D on return: the eigenvalues are on its
   diagonal, largest first, and row i of v is the eigenvector of the i-th. Returns false if the
   iteration does not converge. With `relative`, the small eigenvalues of a graded matrix keep their
   relative accuracy, at a price in time; without it, errors may be relative to the largest. The
   matrix must be definite for that. OpenBLAS's back end lifts a diagonal by up to 20·n·ε of itself
   to make it so; the portable one needs its caller to. */
/*@ requires order(n) && \valid(a + CELLS(n, n)) && \valid(v + CELLS(n, n)) && symmetric(a, n);
    requires \valid(work + (0 .. eigen_work(n) - 1));
    requires \separated(a + CELLS(n, n), v + CELLS(n, n), work + (0 .. eigen_work(n) - 1));
    assigns a[CELLS(n, n)], v[CELLS(n, n)], work[0 .. eigen_work(n) - 1];
    ensures rows: \result ==> orthonormal_rows(v, n, n);
    ensures columns: \result ==> orthonormal_columns(v, n, n);
    ensures similar: \result ==> \forall integer i, j; 0 <= i < n && 0 <= j < n ==>
      congruent(v, a, n, i, j, n) == \old(AT(a, n, i, j));
    ensures symmetric: \result ==> symmetric(a, n);
    ensures diagonal: \result ==> nearly_diagonal(a, n, ANISO_EIGEN_TOLERANCE);
    ensures sorted: \result ==> descending_diagonal(a, n); */
bool SEAM(eigen)(size_t n, double *a, bool relative, double *v, double *work);

/* The eigenvalues alone, largest first, from the lower triangle of a, which is destroyed. Returns
   false if the iteration does not converge. */
/*@ requires order(n) && \valid(a + CELLS(n, n)) && \valid(values + (0 .. n - 1));
    requires \valid(work + (0 .. ANISO_EIGENVALUES_WORK(n) - 1));
    requires \separated(a + CELLS(n, n), values + (0 .. n - 1),
                        work + (0 .. ANISO_EIGENVALUES_WORK(n) - 1));
    assigns a[CELLS(n, n)], values[0 .. n - 1], work[0 .. ANISO_EIGENVALUES_WORK(n) - 1];
    ensures sorted: \result ==> descending(values, n); */
bool SEAM(eigenvalues)(size_t n, double *a, double *values, double *work);
