/* The prepared matrix: a layout chosen from the pattern alone, never from timings, and values that
 * can be replaced. kernels/sparse/prepared/prepare.h describes the layouts. */
#ifndef KRILL_SRC_MATRIX_PREPARE_H
#define KRILL_SRC_MATRIX_PREPARE_H

#include "kernels/sparse/prepared/prepare.h"
#include "src/matrix/assemble.h"
#include "src/matrix/long_rows.h"
#include "src/matrix/panels.h"

/* What a product needs if the layout has an order of its own, to move x into that and y out. */
typedef struct krill_renumbering {
    int32_t *place; /* the inverse of the order */
    void *x, *y;
} krill_renumbering;

/* Within an update: the first rows may have their new values before those are in force. */
typedef struct krill_early_packing {
    void *old_values; /* borrowed */
    int64_t rows;
} krill_early_packing;

typedef struct krill_prepared_matrix {
    int32_t type;
    krill_csr pattern; /* the assembly's */

    /* Where its rows begin among the values that come and go. They are the pattern's starts, unless
     * each row is the first part of a longer one. */
    const int64_t *value_start;

    /* The layout for any values, and the one for Hermitian values if the pattern allows it and it
     * is smaller. Each has a count of stored elements. Only the one in use has values. */
    krill_packed general, dia;
    int64_t general_size, dia_size;

    /* One of those two, or for scattered unknowns a renumbered one that the general count covers. A
     * copy that clears this shares the two, and so keeps the pattern's numbers. */
    krill_packed in_use;
    krill_renumbering renumbering;
    krill_long_rows long_rows; /* which the general count covers too */
    krill_early_packing early;

    /* For KRILL_MERGE_CSR. An extended product, which rounds once, cannot use the panels. */
    void *csrmv_scratch;
    krill_panels panels;
} krill_prepared_matrix;

/* Chooses and builds the layout, kept in the context. */
krill_status krill_choose_layout(krill_context *context, const krill_assembly *assembly,
                                 int32_t type, krill_prepared_matrix *matrix);

/* Gives a matrix that has no values yet panels, if they would speed up its plain products. */
krill_status krill_try_panels(krill_context *context, krill_prepared_matrix *matrix);

/* Gives a square, SELL matrix that has no values yet a renumbering. krill_choose_layout does so
 * where that pays. */
krill_status krill_renumber(krill_context *context, krill_prepared_matrix *matrix);

krill_shapes krill_shapes_of(const krill_prepared_matrix *matrix);

/* Takes values from their `value_start` on. Allocates only if the layout changes, and keeps the old
 * values if that fails. */
krill_status krill_load_values(krill_context *context, krill_prepared_matrix *matrix,
                               const void *values, bool is_hermitian);

/* For a GPU, whose values are still arriving: the second packs so many first rows of what will be
 * loaded. It does nothing unless the first has found the layout fit for it, and room for the old
 * values. Until that load, only the third makes the matrix usable, with its old values. */
void krill_begin_early_packing(krill_context *context, krill_prepared_matrix *matrix);
void krill_pack_early(krill_context *context, krill_prepared_matrix *matrix, const void *values,
                      int64_t rows);
void krill_undo_early_packing(krill_context *context, krill_prepared_matrix *matrix);

/* Puts them back in those places. */
void krill_unload_values(krill_context *context, const krill_prepared_matrix *matrix, void *values);

const char *krill_layout_name(const krill_prepared_matrix *matrix);

#endif
