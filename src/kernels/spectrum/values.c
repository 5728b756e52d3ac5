#include "kernels/spectrum/values.h"

#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/spectrum/values.acsl"
#endif

#define MAGNITUDE(q) unscaled(\abs(\at(eigenvalues[q], Pre)), divisor, unit, unit)
#define SUM_TO(count) unscaled_sum{Pre}(eigenvalues, divisor, unit, count)
#define SLACK(count) sorting_slack{Pre}(eigenvalues, count)
#define FOLLOW(i, count) \
  values_follow{Pre, Here}(values, eigenvalues, i, SLACK(count), divisor, unit)

/*@ requires i < m && \valid(values + (0 .. m - 1)) && descending(values, i);
    requires \forall integer p; 0 <= p < i ==> values[p] >= value;
    assigns values[i];
    ensures last: values[i] == value;
    ensures sorted: descending(values, i + 1);
    ensures sum: value_sum(values, i + 1) == \old(value_sum(values, i)) + value; */
static void append(size_t m, size_t i, double value, double *values) {
  (void)m;
  values[i] = value;
  //@ assert kept: unchanged{Pre, Here}(values, i);
}

/* The magnitudes fall from both ends of the list, so a merge sorts them. */
/*@ requires divisor > 0 && \valid_read(eigenvalues + (0 .. m - 1)) && descending(eigenvalues, m);
    requires \valid(values + (0 .. m - 1));
    requires \separated(eigenvalues + (0 .. m - 1), values + (0 .. m - 1));
    assigns values[0 .. m - 1];
    ensures sorted: descending(values, m);
    ensures nonnegative: \forall integer i; 0 <= i < m ==> is_nonnegative(values[i]);
    ensures sum: value_sum(values, m) == SUM_TO(m);
    ensures first: m > 0 ==> values[0] >= MAGNITUDE(0);
    ensures near: FOLLOW(m, m); */
static void write_magnitudes(size_t m, const double *eigenvalues, double divisor, double unit,
                             double *values) {
  size_t top = 0, bottom = m;
  /*@ loop invariant top <= bottom <= m && bottom - top == m - i;
      loop invariant sorted: descending(values, i);
      loop invariant nonnegative: \forall integer p; 0 <= p < i ==> is_nonnegative(values[p]);
      loop invariant ahead: \forall integer p, q; 0 <= p < i && top <= q < bottom ==>
        values[p] >= MAGNITUDE(q);
      loop invariant sum: value_sum(values, i) == SUM_TO(top) + SUM_TO(m) - SUM_TO(bottom);
      loop invariant turned: bottom < m && top < bottom ==> \let q = top;
        \at(eigenvalues[q] <= -eigenvalues[m - 1], Pre);
      loop invariant first: i > 0 ==> values[0] >= MAGNITUDE(0);
      loop invariant near: FOLLOW(i, m);
      loop assigns i, top, bottom, values[0 .. m - 1];
      loop variant m - i; */
  for (size_t i = 0; i < m; i++) {
    size_t next = eigenvalues[top] >= -eigenvalues[bottom - 1] ? top++ : --bottom;
    /*@ assert turned: bottom < m && top < bottom ==> \let q = top;
          \at(eigenvalues[q] <= -eigenvalues[m - 1], Pre); */
    double value = unscaled(real_abs(eigenvalues[next]), divisor, unit, unit);
    //@ assert \let q = next; value == MAGNITUDE(q);
    /*@ assert largest: \let r = next; \forall integer q; top <= q < bottom ==>
          \at(\abs(eigenvalues[q]) <= \abs(eigenvalues[r]), Pre); */
    /*@ assert near: \let p = i; \let q = next; unscaled_near(
          \abs(\at(eigenvalues[q], Pre)), \at(eigenvalues[p], Pre), SLACK(m), divisor, unit); */
    //@ assert term: value == SUM_TO(next + 1) - SUM_TO(next);
    /*@ assert close: \let p = i; is_within(
          value - unscaled(\at(eigenvalues[p], Pre), divisor, unit, unit),
          unscaled(SLACK(m), divisor, unit, unit)); */
    append(m, i, value, values);
    //@ assert earlier: FOLLOW(i, m);
  }
}

void aniso_write_values(size_t m, size_t count, const double *eigenvalues, double divisor,
                        double unit, double *values) {
  write_magnitudes(count, eigenvalues, divisor, unit, values);
  /*@ loop invariant count <= i <= m;
      loop invariant sorted: descending(values, i);
      loop invariant nonnegative: \forall integer p; 0 <= p < i ==> is_nonnegative(values[p]);
      loop invariant sum: value_sum(values, i) == SUM_TO(count);
      loop invariant first: count > 0 ==> values[0] >= MAGNITUDE(0);
      loop invariant zeros: \forall integer p; count <= p < i ==> is_zero(values[p]);
      loop invariant near: FOLLOW(count, count);
      loop assigns i, *SPAN(values, m);
      loop variant m - i; */
  for (size_t i = count; i < m; i++) {
    values[i] = 0;
    //@ assert kept: unchanged{LoopCurrent, Here}(values, i);
  }
}
