#include "kernels/spectrum/staircase.h"

#include "kernels/common/arrays.h"
#include "kernels/common/givens.h"
#include "kernels/common/guards.h"

/* Pivots come from a pool of the m longest columns, which is refilled only when the best in it is
   this far below the best left out. That keeps the passes over the source few. */
#define POOL_MARGIN 0x1p-6

/*@ requires \valid_read(SPAN(row, count)) && \valid(SPAN(squares, count));
    assigns *SPAN(squares, count); */
ANISO_VECTORIZED static void add_squares(size_t count, const double *row, double *squares) {
  /*@ loop invariant 0 <= j <= count;
      loop assigns j, *SPAN(squares, count);
      loop variant count - j; */
  for (size_t j = 0; j < count; j++) squares[j] += row[j] * row[j];
}

/*@ requires shape(m, count) && top <= m && \valid_read(table + CELLS(m, count));
    requires \valid(SPAN(squares, count));
    assigns *SPAN(squares, count); */
static void squares_below(size_t m, size_t count, size_t top, const double *table,
                          double *squares) {
  aniso_fill(count, 0, squares);
  /*@ loop invariant top <= i <= m;
      loop assigns i, *SPAN(squares, count);
      loop variant m - i; */
  for (size_t i = top; i < m; i++) add_squares(count, table + row_start(m, count, i), squares);
}

/* The squared noise of what is left of each column: its own, and what it inherits (m×count). */
/*@ requires shape(m, count) && \valid_read(inherited + CELLS(m, count));
    requires \valid_read(SPAN(noise, count)) && \valid_read(SPAN(weights, count));
    requires \valid(SPAN(limits, count));
    assigns *SPAN(limits, count); */
static void find_limits(size_t m, size_t count, const double *inherited, const double *noise,
                        const double *weights, double caution, double ceiling, double *limits) {
  squares_below(m, count, 0, inherited, limits);
  /*@ loop invariant 0 <= j <= count;
      loop assigns j, *SPAN(limits, count);
      loop variant count - j; */
  for (size_t j = 0; j < count; j++) {
    double most = ceiling / weights[j];
    limits[j] = noise[j] * noise[j] + lesser(caution * limits[j], most * most);
  }
}

/* Turns squared lengths into weighted lengths, or 0 for the columns that are spent. */
/*@ requires \valid_read(SPAN(limits, count)) && \valid_read(SPAN(weights, count));
    requires \valid(SPAN(scores, count));
    assigns *SPAN(scores, count); */
static void score_squares(size_t count, const double *limits, const double *weights,
                          double *scores) {
  /*@ loop invariant 0 <= j <= count;
      loop assigns j, *SPAN(scores, count);
      loop variant count - j; */
  for (size_t j = 0; j < count; j++)
    scores[j] = scores[j] > limits[j] ? real_sqrt(real_abs(scores[j])) * weights[j] : 0;
}

/*@ requires count > 0 && \valid_read(SPAN(scores, count));
    assigns \nothing;
    ensures \result < count; */
static size_t best_of(size_t count, const double *scores) {
  size_t best = 0;
  /*@ loop invariant 0 <= best < j <= count;
      loop assigns j, best;
      loop variant count - j; */
  for (size_t j = 1; j < count; j++)
    if (scores[j] > scores[best]) best = j;
  return best;
}

/* Qᵀ times some columns into SECOND_BLOCK, and their squared noise after `steps` into LIMITS. */
/*@ requires CAN_CLIMB && steps <= m && count <= BLOCK && left + count <= d;
    assigns *WHOLE_ROOM; */
static void turn_block(size_t m, size_t d, samples source, size_t steps, size_t left, size_t count,
                       double *room) {
  //@ assert fits_block(m, count) && fits_block(steps, count) && lies_within(steps, m, m, m);
  aniso_load_block(m, d, source, room, 0, m, left, count, BLOCKS);
  aniso_gemm(m, count, m, TURN, BLOCKS, ANISO_STORE, SECOND_BLOCK);
  aniso_gemm_columns(m, count, steps, STEP_NOISE, SECOND_BLOCK, ANISO_STORE, BLOCKS);
  find_limits(m, count, BLOCKS, NOISE + left, WEIGHTS + left, CAUTION, CEILING, LIMITS + left);
}

/*@ requires CAN_CLIMB && steps <= m;
    assigns *WHOLE_ROOM; */
static void score_columns(size_t m, size_t d, samples source, size_t steps, double *room) {
  double *scores = SCORES, *limits = LIMITS, *weights = WEIGHTS;
  /*@ loop invariant 0 <= left <= d;
      loop assigns left, *WHOLE_ROOM;
      loop variant d - left; */
  for (size_t left = 0; left < d;) {
    size_t count = block_length(d - left);
    //@ assert fits_block(m, count);
    turn_block(m, d, source, steps, left, count, room);
    squares_below(m, count, steps, SECOND_BLOCK, scores + left);
    left += count;
  }
  score_squares(d, limits, weights, scores);
}

/* What stands in place of the score of a column in the pool. */
/*@ assigns \nothing; */
static double slot_mark(size_t slot) { return -1 - (double)slot; }

/* Moves the column with the best score into a row of VECTORS. */
/*@ requires CAN_CLIMB && slot < m;
    assigns *WHOLE_ROOM; */
static void draft_column(size_t m, size_t d, samples source, size_t slot, double *room) {
  size_t j = best_of(d, SCORES);
  double *column = VECTORS + row_start(m, m, slot);
  //@ assert one_column(m);
  aniso_load_block(m, d, source, room, 0, m, j, 1, column);
  POOL_WEIGHTS[slot] = WEIGHTS[j];
  POOL_NOISE[slot] = NOISE[j];
  SCORES[j] = slot_mark(slot);
}

/* Qᵀ times the m best columns into MATRIX, and the noise that they inherit into VECTORS. Returns
   the best score of the others. */
/*@ requires CAN_CLIMB && steps <= m;
    assigns *WHOLE_ROOM; */
static double fill_pool(size_t m, size_t d, samples source, size_t steps, double *room) {
  score_columns(m, d, source, steps, room);
  /*@ loop invariant 0 <= slot <= m;
      loop assigns slot, *WHOLE_ROOM;
      loop variant m - slot; */
  for (size_t slot = 0; slot < m; slot++) draft_column(m, d, source, slot, room);
  aniso_gemm_rows(m, m, m, TURN, VECTORS, ANISO_STORE, MATRIX);
  //@ assert lies_within(steps, m, m, m);
  aniso_gemm_columns(m, m, steps, STEP_NOISE, MATRIX, ANISO_STORE, VECTORS);
  double *scores = SCORES, best = scores[best_of(d, scores)];
  return best > 0 ? best : 0;
}

/* A pivot's height is the number of steps that it reaches. The other columns have none. */
/*@ requires \valid_read(SPAN(marks, d)) && \valid(SPAN(heights, d));
    assigns *SPAN(heights, d); */
static void note_pivot(size_t d, const double *marks, size_t slot, size_t step, double *heights) {
  /*@ loop invariant 0 <= j <= d;
      loop assigns j, *SPAN(heights, d);
      loop variant d - j; */
  for (size_t j = 0; j < d; j++)
    if (marks[j] == slot_mark(slot)) heights[j] = (double)step + 1;
}

/* Adds a row to STEP_NOISE for a pivot, and passes its noise on to the rest of the pool. */
/*@ requires sides(m, d) && step < m && pivot < m && \valid(WHOLE_ROOM);
    assigns *WHOLE_ROOM; */
static void spread_noise(size_t m, size_t d, size_t step, size_t pivot, double *room) {
  size_t start = row_start(m, m, step);
  double *row = MATRIX + start, *shares = STEP_NOISE + start, *inherited = VECTORS;
  /*@ loop invariant 0 <= s <= m;
      loop assigns s, *SPAN(shares, m);
      loop variant m - s; */
  for (size_t s = 0; s < m; s++) shares[s] = -inherited[idx(m, m, s, pivot)] / row[pivot];
  shares[step] = POOL_NOISE[pivot] / row[pivot];
  //@ assert one_column(m) && one_column(step + 1) && lies_within(step + 1, m, m, m);
  aniso_gemm(step + 1, m, 1, shares, row, ANISO_ADD, inherited);
}

/* Makes the next step from the pool's best column, if its score is above `least`. */
/*@ requires sides(m, d) && step < m && \valid(WHOLE_ROOM);
    assigns *WHOLE_ROOM; */
static bool take_step(size_t m, size_t d, size_t step, double least, double *room) {
  double *scores = POOL_SCORES, *limits = POOL_LIMITS;
  //@ assert lies_within(step, m, m, m);
  find_limits(step, m, VECTORS, POOL_NOISE, POOL_WEIGHTS, CAUTION, CEILING, limits);
  squares_below(m, m, step, MATRIX, scores);
  score_squares(m, limits, POOL_WEIGHTS, scores);
  size_t pivot = best_of(m, scores);
  if (scores[pivot] <= least) return false;
  aniso_clear_column(m, step, pivot, MATRIX, TURN);
  note_pivot(d, SCORES, pivot, step, HEIGHTS);
  spread_noise(m, d, step, pivot, room);
  return true;
}

/* Pivots that are nearly dependent pass on so much noise that every column would seem spent. So
   none inherits more, once it is weighted, than a few times the largest noise. */
/*@ requires \valid_read(SPAN(noise, d)) && \valid_read(SPAN(weights, d));
    assigns \nothing; */
static double noise_ceiling(size_t m, size_t d, const double *noise, const double *weights) {
  double largest = 0;
  /*@ loop invariant 0 <= j <= d;
      loop assigns j, largest;
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) largest = greater(largest, noise[j] * weights[j]);
  return (8 + 2 * real_sqrt((double)m)) * largest;
}

size_t aniso_build_staircase(size_t m, size_t d, samples source, size_t most, double caution,
                             double *room) {
  aniso_scaled_identity(m, 1, TURN);
  aniso_fill(d, 0, HEIGHTS);
  CAUTION = caution;
  CEILING = noise_ceiling(m, d, NOISE, WEIGHTS);
  size_t steps = 0;
  /*@ loop invariant 0 <= steps <= most;
      loop assigns steps, *WHOLE_ROOM;
      loop variant most - steps; */
  while (steps < most) {
    size_t before = steps;
    double left_out = fill_pool(m, d, source, steps, room);
    /*@ loop invariant before <= steps <= most;
        loop assigns steps, *WHOLE_ROOM;
        loop variant most - steps; */
    while (steps < most && take_step(m, d, steps, POOL_MARGIN * left_out, room)) steps++;
    if (steps == before || left_out <= 0) break;
  }
  return steps;
}

/* Weighs the cells of step s. The rounding of a spent column in a large unit would swamp a small
   step, so it is dropped. `squares` holds those of the cells from this step down. */
/*@ requires \valid_read(SPAN(squares, count)) && \valid_read(SPAN(limits, count));
    requires \valid_read(SPAN(weights, count)) && \valid_read(SPAN(heights, count));
    requires \valid(SPAN(step, count));
    assigns *SPAN(step, count); */
static void weigh_step(size_t count, const double *squares, const double *limits,
                       const double *weights, const double *heights, size_t s, double *step) {
  /*@ loop invariant 0 <= j <= count;
      loop assigns j, *SPAN(step, count);
      loop variant count - j; */
  for (size_t j = 0; j < count; j++) {
    bool spent = heights[j] > 0 ? heights[j] <= (double)s : squares[j] <= 2 * limits[j];
    step[j] = spent ? 0 : step[j] * weights[j];
  }
}

void aniso_load_steps(size_t m, size_t d, samples source, size_t steps, size_t left, size_t count,
                      double *room) {
  //@ assert fits_block(m, count);
  double *turned = SECOND_BLOCK, *squares = SCORES + left, *heights = HEIGHTS + left;
  double *limits = LIMITS + left, *weights = WEIGHTS + left;
  turn_block(m, d, source, steps, left, count, room);
  squares_below(m, count, steps, turned, squares);
  /*@ loop invariant 0 <= s <= steps;
      loop assigns s, *WHOLE_ROOM;
      loop variant s; */
  for (size_t s = steps; s > 0; s--) {
    double *step = turned + row_start(m, count, s - 1);
    add_squares(count, step, squares);
    weigh_step(count, squares, limits, weights, heights, s - 1, step);
  }
}
