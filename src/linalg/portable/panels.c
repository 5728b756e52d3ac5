/* The blocked product (Goto and van de Geijn, "Anatomy of high-performance matrix multiplication",
   2008), with panels small enough for the stack. A block of terms of some columns is packed once,
   and multiplied with the same terms of a few rows at a time. Each block is summed from zero. */
#include "linalg/portable/panels.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/linalg/panels.acsl"
#endif

#ifdef ANISO_ROUNDING
#define ADVANCED(p, q)                                                               \
  advances(mode, \at(AT(c, n, p, q), Pre), line_dot{Pre}(a, b, p, q, from),          \
           abs_line_dot{Pre}(a, b, p, q, from), from, line_dot{Pre}(a, b, p, q, to), \
           abs_line_dot{Pre}(a, b, p, q, to), to, AT(c, n, p, q))
#else
#define ADVANCED(p, q)                                                                   \
  (AT(c, n, p, q) == updated(mode == 0 && from > 0 ? 1 : mode, \at(AT(c, n, p, q), Pre), \
                             line_dot{Pre}(a, b, p, q, to) - line_dot{Pre}(a, b, p, q, from)))
#endif

/* So many rows of a and c stay within the cache of addresses. */
#define BAND_ROWS 264

#define PANEL (panel + CELLS(PANEL_TERMS, stride))
#define COPIED(i, t) (AT(panel, stride, t, i) == term{Pre}(x, first + (i), from + (t)))
#define PACKABLE                                                                       \
  (shape(x.rows, x.columns) && shape(PANEL_TERMS, stride) && \valid_read(CELLS_OF(x)) &&      \
   \valid(PANEL) && \separated(CELLS_OF(x), PANEL) && first + lines <= lines_of(x) && \
   lines <= stride && from + terms <= terms_of(x) && terms <= PANEL_TERMS)

/*@ requires PACKABLE && x.across != 0;
    assigns *PANEL;
    ensures packed{Pre, Post}(x, first, first + lines, from, terms, panel, stride); */
ANISO_INLINE void pack_columns(operand x, size_t first, size_t lines, size_t from, size_t terms,
                               size_t stride, double *panel) {
  /*@ loop invariant 0 <= t <= terms;
      loop invariant \forall integer u, v; 0 <= u < lines && 0 <= v < t ==> COPIED(u, v);
      loop assigns t, *PANEL;
      loop variant terms - t; */
  for (size_t t = 0; t < terms; t++) {
    /*@ loop invariant 0 <= i <= lines;
        loop invariant \forall integer u, v; 0 <= u < lines && 0 <= v &&
          (v < t || (v == t && u < i)) ==> COPIED(u, v);
        loop assigns i, *PANEL;
        loop variant lines - i; */
    ANISO_INDEPENDENT
    for (size_t i = 0; i < lines; i++)
      panel[idx(PANEL_TERMS, stride, t, i)] = x.cells[idx(x.rows, x.columns, from + t, first + i)];
  }
}

/* Some rows at a time, so that their misses of the cache overlap. */
/*@ requires PACKABLE && x.across == 0;
    assigns *PANEL;
    ensures packed{Pre, Post}(x, first, first + lines, from, terms, panel, stride); */
ANISO_INLINE void pack_rows(operand x, size_t first, size_t lines, size_t from, size_t terms,
                            size_t stride, double *panel) {
  size_t done = 0;
  /*@ loop invariant 0 <= done <= lines;
      loop invariant \forall integer u, v; 0 <= u < done && 0 <= v < terms ==> COPIED(u, v);
      loop assigns done, *PANEL;
      loop variant lines - done; */
  for (; done + PANEL_ROWS <= lines; done += PANEL_ROWS) {
    /*@ loop invariant 0 <= t <= terms;
        loop invariant \forall integer u, v; 0 <= u < done + PANEL_ROWS && 0 <= v < terms &&
          (u < done || v < t) ==> COPIED(u, v);
        loop assigns t, *PANEL;
        loop variant terms - t; */
    ANISO_INDEPENDENT
    for (size_t t = 0; t < terms; t++) {
      /*@ loop invariant 0 <= i <= PANEL_ROWS;
          loop invariant \forall integer u, v; 0 <= u < done + PANEL_ROWS && 0 <= v < terms &&
            (u < done || v < t || (v == t && u < done + i)) ==> COPIED(u, v);
          loop assigns i, *PANEL;
          loop variant PANEL_ROWS - i; */
      for (size_t i = 0; i < PANEL_ROWS; i++)
        panel[idx(PANEL_TERMS, stride, t, done + i)] =
            x.cells[idx(x.rows, x.columns, first + (done + i), from + t)];
    }
  }
  /*@ loop invariant 0 <= done <= lines;
      loop invariant \forall integer u, v; 0 <= u < done && 0 <= v < terms ==> COPIED(u, v);
      loop assigns done, *PANEL;
      loop variant lines - done; */
  for (; done < lines; done++) {
    /*@ loop invariant 0 <= t <= terms;
        loop invariant \forall integer u, v; 0 <= u && 0 <= v < terms &&
          (u < done || (u == done && v < t)) ==> COPIED(u, v);
        loop assigns t, *PANEL;
        loop variant terms - t; */
    for (size_t t = 0; t < terms; t++)
      panel[idx(PANEL_TERMS, stride, t, done)] =
          x.cells[idx(x.rows, x.columns, first + done, from + t)];
  }
}

/* Zeros fill the last tile, which has `tile` lines. */
/*@ requires PACKABLE && 0 < tile <= TILE_COLUMNS;
    assigns *PANEL;
    ensures packed{Pre, Post}(x, first, first + lines, from, terms, panel, stride); */
ANISO_VECTORIZED static void pack(operand x, size_t first, size_t lines, size_t from, size_t terms,
                                  size_t tile, size_t stride, double *panel) {
  /*@ loop invariant lines <= i <= stride;
      loop assigns i, *PANEL;
      loop variant stride - i; */
  for (size_t i = lines; i < stride && i % tile != 0; i++) {
    /*@ loop invariant 0 <= t <= terms;
        loop assigns t, *PANEL;
        loop variant terms - t; */
    for (size_t t = 0; t < terms; t++) panel[idx(PANEL_TERMS, stride, t, i)] = 0;
  }
  //@ assert operand: same_terms{Pre, Here}(x, from + terms);
  if (x.across)
    pack_columns(x, first, lines, from, terms, stride, panel);
  else
    pack_rows(x, first, lines, from, terms, stride, panel);
}

#ifdef __FRAMAC__
#define WANTED(p, q) (top <= (p) < bottom && first <= (q) < end && (!lower || (q) <= (p)))
#define OUTSIDE_PANELS \union(c + CELLS(m, n), CELLS_OF(a), CELLS_OF(b))
#define PRODUCT_CALL(k)                                                                 \
  (shape(m, n) && top <= bottom <= m && first <= end <= n && \valid(c + CELLS(m, n)) && \
   feeds(a, bottom, k, c, m, n, top, first) && feeds(b, end, k, c, m, n, top, first) &&    \
   \valid(SPAN(left, LEFT_CELLS)) && \valid(SPAN(right, RIGHT_CELLS)) &&               \
   PANELS_BESIDE(OUTSIDE_PANELS))
#define WRITTEN c[CELLS(m, n)], *SPAN(left, LEFT_CELLS), *SPAN(right, RIGHT_CELLS)
#endif

/* Terms `from` to `to` - 1 of one panel's rows, with the columns already packed. */
/*@ requires PRODUCT_CALL(to) && from < to <= from + PANEL_TERMS;
    requires bottom - top <= PANEL_ROWS && end - first <= PANEL_COLUMNS;
    requires packed{Here, Here}(b, first, end, from, to - from, right, PANEL_COLUMNS);
    assigns c[CELLS(m, n)], *SPAN(left, LEFT_CELLS);
    ensures kept: kept_around{Pre, Post}(c, m, n, top, bottom, first, end);
    ensures block: \forall integer p, q; top <= p < bottom && first <= q < end ==> ADVANCED(p, q); */
static void update_rows(operand a, size_t from, size_t to, size_t top, size_t bottom, size_t first,
                        size_t end, int mode, size_t m, size_t n, double *c, double *left,
                        const double *right) /*@ ghost (operand b) */ {
  pack(a, top, bottom - top, from, to - from, TILE_ROWS, PANEL_ROWS, left);
  //@ assert product: unchanged{Pre, Here}(c, m, n);
  //@ assert columns: packed{Pre, Here}(b, first, end, from, to - from, right, PANEL_COLUMNS);
  //@ assert both: both_packed{Pre, Here}(a, b, top, bottom, first, end, from, to - from, left, right);
  aniso_multiply_panels(to - from, left, right, top, bottom, first, end,
                        mode == ANISO_STORE && from > 0 ? ANISO_ADD : mode, m, n, c);
}

/* The same terms of all rows, in one panel's columns. */
/*@ requires PRODUCT_CALL(to) && from < to <= from + PANEL_TERMS && end - first <= PANEL_COLUMNS;
    assigns WRITTEN;
    ensures kept: kept_around{Pre, Post}(c, m, n, top, bottom, first, end);
    ensures strip: \forall integer p, q; WANTED(p, q) ==> ADVANCED(p, q); */
static void update_strip(operand a, operand b, size_t from, size_t to, bool lower, size_t top,
                         size_t bottom, size_t first, size_t end, int mode, size_t m, size_t n,
                         double *c, double *left, double *right) {
  pack(b, first, end - first, from, to - from, TILE_COLUMNS, PANEL_COLUMNS, right);
  size_t i = lower && first > top ? least_size(first, bottom) : top;
  /*@ loop invariant top <= i <= bottom && (lower && i < bottom ==> first <= i);
      loop invariant kept: kept_around{Pre, Here}(c, m, n, top, i, first, end);
      loop invariant done: \forall integer p, q; WANTED(p, q) && p < i ==> ADVANCED(p, q);
      loop assigns i, c[CELLS(m, n)], *SPAN(left, LEFT_CELLS);
      loop variant bottom - i; */
  while (i < bottom) {
    size_t next = least_size(i + PANEL_ROWS, bottom), last = lower ? least_size(next, end) : end;
    //@ assert rows: spared{Pre, Here}(a, to, c, m, n, top, i, first, end);
    //@ assert columns: spared{Pre, Here}(b, to, c, m, n, top, i, first, end);
    //@ assert operands: same_operands{Pre, Here}(a, b, to);
    //@ assert panel: packed{Pre, Here}(b, first, end, from, to - from, right, PANEL_COLUMNS);
    update_rows(a, from, to, i, next, first, last, mode, m, n, c, left, right) /*@ ghost (b) */;
    i = next;
  }
}

/*@ requires PRODUCT_CALL(k);
    assigns WRITTEN;
    ensures kept: kept_around{Pre, Post}(c, m, n, top, bottom, first, end);
    ensures block: \forall integer p, q; WANTED(p, q) ==> TOOK_LINES(p, q, k); */
static void update_strips(operand a, operand b, size_t k, bool lower, size_t top, size_t bottom,
                          size_t first, size_t end, int mode, size_t m, size_t n, double *c,
                          double *left, double *right) {
  /*@ loop invariant 0 <= from <= k;
      loop invariant kept: kept_around{Pre, Here}(c, m, n, top, bottom, first, end);
      loop invariant taken: \forall integer p, q; WANTED(p, q) ==> TOOK_LINES(p, q, from);
      loop assigns from, WRITTEN;
      loop variant k - from; */
  for (size_t from = 0; from < k;) {
    size_t to = least_size(from + PANEL_TERMS, k);
    /*@ loop invariant first <= j <= end;
        loop invariant kept: kept_around{Pre, Here}(c, m, n, top, bottom, first, end);
        loop invariant done: \forall integer p, q; WANTED(p, q) && q < j ==> TOOK_LINES(p, q, to);
        loop invariant rest: \forall integer p, q; WANTED(p, q) && q >= j ==> TOOK_LINES(p, q, from);
        loop assigns j, WRITTEN;
        loop variant end - j; */
    for (size_t j = first; j < end;) {
      size_t next = least_size(j + PANEL_COLUMNS, end);
      //@ assert rows: spared{Pre, Here}(a, to, c, m, n, top, bottom, first, end);
      //@ assert columns: spared{Pre, Here}(b, to, c, m, n, top, bottom, first, end);
      //@ assert operands: same_operands{Pre, Here}(a, b, to);
      update_strip(a, b, from, to, lower, top, bottom, j, next, mode, m, n, c, left, right);
      j = next;
    }
    from = to;
  }
}

/*@ requires shape(m, n) && top <= bottom <= m && first <= end <= n && \valid(c + CELLS(m, n));
    requires feeds(a, bottom, k, c, m, n, top, first) && feeds(b, end, k, c, m, n, top, first);
    assigns c[CELLS(m, n)];
    ensures kept: kept_around{Pre, Post}(c, m, n, top, bottom, first, end);
    ensures block: \forall integer p, q; WANTED(p, q) ==> TOOK_LINES(p, q, k); */
static void update_band(operand a, operand b, size_t k, bool lower, size_t top, size_t bottom,
                        size_t first, size_t end, int mode, size_t m, size_t n, double *c) {
  double left[LEFT_CELLS], right[RIGHT_CELLS];
  update_strips(a, b, k, lower, top, bottom, first, end, mode, m, n, c, left, right);
}

void aniso_multiply_blocked(operand a, operand b, size_t k, bool lower, size_t top, size_t bottom,
                            size_t first, size_t end, int mode, size_t m, size_t n, double *c) {
  /*@ loop invariant top <= i <= bottom;
      loop invariant kept: kept_around{Pre, Here}(c, m, n, top, i, first, end);
      loop invariant done: \forall integer p, q; WANTED(p, q) && p < i ==> TOOK_LINES(p, q, k);
      loop assigns i, c[CELLS(m, n)];
      loop variant bottom - i; */
  for (size_t i = top; i < bottom;) {
    size_t next = least_size(i + BAND_ROWS, bottom);
    size_t last = lower && first < next ? least_size(next, end) : end;
    //@ assert rows: spared{Pre, Here}(a, k, c, m, n, top, i, first, end);
    //@ assert columns: spared{Pre, Here}(b, k, c, m, n, top, i, first, end);
    //@ assert operands: same_operands{Pre, Here}(a, b, k);
    update_band(a, b, k, lower, i, next, first, last, mode, m, n, c);
    i = next;
  }
}
