/* Exact triangular solves in a context's memory, for rows of any length. Analyse a pattern once;
 * fill in the values and load them, as often as they change; solve. What analysis keeps, on both
 * sides of the context, belongs to the pools' current owners. */
#ifndef KRILL_SRC_MATRIX_TRIANGULAR_H
#define KRILL_SRC_MATRIX_TRIANGULAR_H

#include "src/matrix/triangle.h"

/* `pattern` is strictly triangular, 0-based, with 64-bit row starts, 32-bit columns and sorted
 * rows. Its arrays must last as long as the triangle. Waits. */
krill_status krill_analyse_triangle(const krill_space *space, const krill_csr *pattern,
                                    krill_triangle_form form, krill_triangle *triangle);

/* Puts the values in force. This and the solves only queue work, and allocate nothing. */
void krill_load_triangle(const krill_triangle *triangle);

/* x = T^-1 b, where x may be b. `skip` is null, or a flag in the back end's memory: while that is
 * set, nothing happens. */
void krill_solve_triangle(const krill_triangle *triangle, const void *b, void *x,
                          const int32_t *skip);

/* A lower triangle with a unit diagonal, and an upper one. Fill and load each as above. */
typedef struct krill_factors {
    krill_triangle lower, upper;
    void *between; /* L^-1 b by the lower triangle's places, so that its traffic coalesces */
    int32_t *link; /* that place, for each of the upper triangle's */
} krill_factors;

/* `are_mirrored` may be set if the two patterns are each other's transposes. */
krill_status krill_analyse_factors(const krill_space *space, const krill_csr *lower,
                                   const krill_csr *upper, bool are_mirrored, int32_t trisolve,
                                   krill_factors *factors);

/* x = U^-1 L^-1 b, where x may be b. */
void krill_solve_factors(const krill_factors *factors, const void *b, void *x, const int32_t *skip);

/* The strict triangle of an assembly's pattern, without the columns from `rows` up, and where each
 * of its entries comes from. Both are kept. */
krill_status krill_extract_triangle(krill_context *context, const krill_csr *pattern, bool is_upper,
                                    krill_csr *part, krill_indices *source);

/* Fills the triangle's values from such a source. */
void krill_gather_triangle(const krill_triangle *triangle, krill_indices source, const void *from);

#endif
