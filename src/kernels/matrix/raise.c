#include "kernels/matrix/raise.h"

#include "kernels/common/arrays.h"
#include "kernels/common/assemble.h"
#include "kernels/common/guards.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/matrix/eigenbasis_frame.acsl"
#include "proofs/lemmas/matrix/scaled_form.acsl"
#include "proofs/theorems/roots.h"
#endif

#define SMALLEST_NORMAL 0x1p-1022

/* An eigenvalue of the result can be d times its largest cell. This factor keeps it in range. */
/*@ requires \valid_read(roots + (0 .. d - 1));
    assigns \nothing;
    ensures \result > 0; */
static double headroom(size_t d, const double *roots, double power) {
  /*@ loop invariant 0 <= p <= d;
      loop assigns p;
      loop variant d - p; */
  for (size_t p = 0; p < d; p++)
    if (roots[p] > 0 && real_pow(roots[p], power) > 0x1p500) return 2.0 * ANISO_MAX_ORDER;
  return 1;
}

/*@ requires scale > 0;
    assigns \nothing;
    ensures root > 0 && zero_or_root(scale * scale, cell, root) ==> \result == root * root; */
static double unscaled_value(double cell, double scale) /*@ ghost (double root) */ {
  return cell / scale / scale;
}

/* value^power / room. The eigenvalue's root stands in where it, or its power, is out of range. */
/*@ requires room > 0;
    assigns \nothing;
    ensures nonnegative: \result >= 0;
    ensures level: root <= 0 || value == root * root ==>
      is_level(with_room(room, \result), root, power); */
static double level_of(double value, double root, double power, double room) {
  if (root <= 0) return 0;
  if (value >= SMALLEST_NORMAL && is_finite(value)) {
    double level = real_pow(value, power);
    //@ assert with_room(room, level / room) == level;
    if (is_finite(level)) return level / room;
  }
  double half = real_pow(root, power);
  //@ assert with_room(room, half / room * half) == half * half;
  return half / room * half;
}

double aniso_raise_levels(size_t d, const double *dd, double scale, const double *roots,
                          double power, double *levels) {
  double room = headroom(d, roots, power);
  /*@ loop invariant 0 <= p <= d && all_at_least(levels, p, 0.0);
      loop invariant zero_or_roots{Pre}(roots, d, scale * scale, dd) ==>
        \forall integer q; 0 <= q < p ==>
          is_level(with_room(room, levels[q]), \at(roots[q], Pre), power);
      loop assigns p, *SPAN(levels, d);
      loop variant d - p; */
  for (size_t p = 0; p < d; p++) {
    double root = roots[p], cell = dd[idx(d, d, p, p)];
    //@ assert \let q = p; root == \at(roots[q], Pre) && cell == \at(AT(dd, d, q, q), Pre);
    levels[p] = level_of(unscaled_value(cell, scale) /*@ ghost (root) */, root, power, room);
  }
  return room;
}

bool aniso_assemble_in_range(size_t d, const double *v, const double *levels, double room,
                             double *result, double *trial, double *work) {
  size_t count = cells(d, d);
  aniso_assemble(d, d, v, levels, 0, trial, work);
  //@ ghost Assembled:;
  aniso_copy_scaled(count, trial, room, work);
  /*@ assert scaled: \forall integer i, j; 0 <= i < d && 0 <= j < d ==>
        AT(work, d, i, j) == with_room(room, \at(AT(trial, d, i, j), Assembled)); */
  if (aniso_check_finite(count, work) != ANISO_OK) {
    //@ assert still: same_spectrum{Pre, Here}(v, d, levels);
    return false;
  }
  aniso_copy(count, work, result);
  //@ assert vectors: unchanged{Pre, Here}(v, d, d);
  //@ assert spectrum: same_spectrum{Pre, Here}(v, d, levels);
  //@ assert kept: unchanged{Assembled, Here}(trial, d, d);
  /*@ assert cells: \forall integer i, j; 0 <= i < d && 0 <= j < d ==>
        AT(result, d, i, j) == with_room(room, AT(trial, d, i, j)); */
  //@ ghost assembled_semidefinite(d, trial, v, levels);
  //@ assert multiple: scaled_matrix(trial, d, room, result);
  return true;
}
