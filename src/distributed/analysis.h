/* Facts about the values of an assembled, square matrix. */
#ifndef KRILL_SRC_DISTRIBUTED_ANALYSIS_H
#define KRILL_SRC_DISTRIBUTED_ANALYSIS_H

#include "kernels/sparse/prepared/analysis.h"
#include "src/distributed/facts.h"

/* *facts comes zeroed, or from an earlier analysis of this pattern. `inverse_diagonal` may be null.
 */
krill_status krill_analyse_values(krill_context *context, const krill_distributed_matrix *whole,
                                  const void *values, void *inverse_diagonal,
                                  krill_value_facts *facts);

/* The same in two steps. If it goes by chunks, the caller may run some of them in between. */
bool krill_analyses_in_chunks(const krill_distributed_matrix *whole);
krill_analyse_chunks_args krill_begin_analysis(krill_context *context,
                                               const krill_distributed_matrix *whole,
                                               const void *values, void *inverse_diagonal,
                                               const krill_value_facts *facts);
krill_status krill_finish_analysis(krill_context *context, const krill_distributed_matrix *whole,
                                   const krill_analyse_chunks_args *args, krill_value_facts *facts);

/* What the pattern shows of nodes. They are ragged if some lack unknowns, so that their rows do not
 * start at multiples of the size. */
typedef struct krill_node_shape {
    int32_t size; /* 1 if it shows none */
    bool is_ragged;
} krill_node_shape;

/* Numbers of rows of the kinds in kernels/sparse/prepared/analysis.h, on all ranks. In a large
 * matrix they are estimated from a fixed sample. */
typedef struct krill_row_statistics {
    double coupled, balanced, undominated, negative, hollow;
    krill_node_shape nodes;
} krill_row_statistics;

krill_status krill_sample_rows(krill_context *context, int32_t type, const krill_csr *pattern,
                               const void *values, krill_row_statistics *statistics);

/* Whether the matrix is Hermitian to within the rounding of an assembly in another order. */
bool krill_is_nearly_hermitian(int32_t type, const krill_value_facts *facts);

#endif
