#include "kernels/gaussian/marginal.h"

#include "kernels/common/divergence.h"
#include "linalg/linalg.h"

#define GATHERED(u, v) \
  (AT(part, rank, u, v) == \at(lower_cell(cov, d, as_index(pivots[u]), as_index(pivots[v])), Pre))
#define GATHERED_GAP(u) (gap[u] == \at(mean_gap(mean_p, mean_q, as_index(pivots[u])), Pre))

/*@ requires order(d) && order(rank) && \valid_read(SQUARE(cov, d));
    requires \valid_read(SPAN(pivots, rank)) && indices(pivots, rank, d);
    requires \valid(SQUARE(part, rank));
    requires \separated(\union(SQUARE(cov, d), SPAN(pivots, rank)), SQUARE(part, rank));
    assigns *SQUARE(part, rank);
    ensures \forall integer u, v; 0 <= v <= u < rank ==> GATHERED(u, v); */
static void marginal(size_t d, const double *cov, size_t rank, const double *pivots, double *part) {
  /*@ loop invariant 0 <= s <= rank;
      loop invariant \forall integer u, v; 0 <= v <= u < s ==> GATHERED(u, v);
      loop assigns s, *SQUARE(part, rank);
      loop variant rank - s; */
  for (size_t s = 0; s < rank; s++) {
    size_t i = to_index(pivots[s], d);
    //@ assert row: \let u = s; i == \at(as_index(pivots[u]), Pre);
    /*@ loop invariant 0 <= t <= s + 1;
        loop invariant \forall integer u, v; 0 <= v <= u <= s && (u < s || v < t) ==>
          GATHERED(u, v);
        loop assigns t, *SQUARE(part, rank);
        loop variant s + 1 - t; */
    for (size_t t = 0; t <= s; t++) {
      size_t j = to_index(pivots[t], d);
      //@ assert column: \let v = t; j == \at(as_index(pivots[v]), Pre);
      double cell = cov[j <= i ? idx(d, d, i, j) : idx(d, d, j, i)];
      //@ assert cell: cell == lower_cell{Pre}(cov, d, i, j);
      part[idx(rank, rank, s, t)] = cell;
    }
  }
}

/*@ requires order(d) && NULL_OR_READABLE(mean_p, d) && NULL_OR_READABLE(mean_q, d);
    requires \valid_read(SPAN(pivots, rank)) && indices(pivots, rank, d) && \valid(SPAN(gap, rank));
    requires \separated(\union(SPAN(mean_p, d), SPAN(mean_q, d), SPAN(pivots, rank)),
                        SPAN(gap, rank));
    assigns *SPAN(gap, rank);
    ensures \forall integer u; 0 <= u < rank ==> GATHERED_GAP(u); */
static void marginal_gap(size_t d, const double *mean_p, const double *mean_q, size_t rank,
                         const double *pivots, double *gap) {
  /*@ loop invariant 0 <= s <= rank;
      loop invariant \forall integer u; 0 <= u < s ==> GATHERED_GAP(u);
      loop assigns s, *SPAN(gap, rank);
      loop variant rank - s; */
  for (size_t s = 0; s < rank; s++) {
    size_t i = to_index(pivots[s], d);
    //@ assert row: \let u = s; i == \at(as_index(pivots[u]), Pre);
    double cell = read_mean(mean_p, i) - read_mean(mean_q, i);
    //@ assert cell: cell == mean_gap{Pre}(mean_p, mean_q, i);
    gap[s] = cell;
  }
}

void aniso_marginals(size_t d, const double *mean_p, const double *p, const double *mean_q,
                     const double *q, size_t rank, const double *pivots, double *gap,
                     double *part_p, double *part_q) {
  marginal_gap(d, mean_p, mean_q, rank, pivots, gap);
  //@ ghost Gap:;
  //@ assert first: unchanged{Pre, Here}(pivots, rank);
  marginal(d, p, rank, pivots, part_p);
  //@ ghost First:;
  //@ assert second: unchanged{Pre, Here}(pivots, rank);
  marginal(d, q, rank, pivots, part_q);
  //@ assert pivots: unchanged{Pre, Here}(pivots, rank);
  //@ assert p_kept: unchanged{Gap, Here}(p, d, d);
  //@ assert q_kept: unchanged{First, Here}(q, d, d);
  //@ assert part_kept: unchanged{First, Here}(part_p, rank, rank);
  //@ assert gap_kept: unchanged{Gap, Here}(gap, rank);
  //@ assert means: unchanged{Pre, Here}(mean_p, d) && unchanged{Pre, Here}(mean_q, d);
  //@ assert gap: is_marginal_gap(gap, mean_p, mean_q, pivots, rank);
  //@ assert part_p: is_marginal(part_p, p, d, pivots, rank);
  //@ assert part_q: is_marginal(part_q, q, d, pivots, rank);
}
