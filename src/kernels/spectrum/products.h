/* The smaller of the covariance and Gram matrices, for the samples as the frame reads them. */
#ifndef ANISO_KERNELS_SPECTRUM_PRODUCTS_H
#define ANISO_KERNELS_SPECTRUM_PRODUCTS_H

#include "kernels/spectrum/frame.h"

/* Leaves its lower triangle in MATRIX, and returns its trace. */
/*@ requires ARE_SAMPLES && \valid(GRAM_ROOM) && OFF_SAMPLES(room, gram_room(m, d));
    requires are_products(g, n, d);
    assigns *PAST_FRAME(gram_room(m, d));
    ensures product: \old(READS_TABLES) ==> holds_lower(MATRIX, smaller_product(g, n, d), m);
    ensures trace: \old(READS_TABLES) ==> \result == table_trace(g.scatter, d); */
double aniso_form_gram(size_t n, size_t d, size_t m, samples x, double *room)
    /*@ ghost (framed_tables g) */;

#endif
