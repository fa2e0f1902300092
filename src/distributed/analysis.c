#include "src/distributed/analysis.h"

#include "src/runtime/error.h"
#include "src/runtime/vector.h"

enum { ROUNDINGS_OF_ASYMMETRY = 64, LARGEST_SAMPLE = 4096 };

bool krill_is_nearly_hermitian(int32_t type, const krill_value_facts *facts) {
    return facts->asymmetry <= ROUNDINGS_OF_ASYMMETRY * krill_epsilon(type);
}

static int64_t width_of(const krill_distributed_matrix *whole) {
    return whole->offdiag.block.rows > 0 ? whole->offdiag.longest_row : whole->square.general.width;
}

bool krill_analyses_in_chunks(const krill_distributed_matrix *whole) {
    const krill_prepared_matrix *matrix = &whole->square;
    return matrix->general.layout != KRILL_MERGE_CSR && !matrix->long_rows.list &&
           width_of(whole) <= 2 * (int64_t)matrix->general.width;
}

krill_analyse_chunks_args krill_begin_analysis(krill_context *context,
                                               const krill_distributed_matrix *whole,
                                               const void *values, void *inverse_diagonal,
                                               const krill_value_facts *facts) {
    const krill_prepared_matrix *matrix = &whole->square;
    const bool in_chunks = krill_analyses_in_chunks(whole);
    return (krill_analyse_chunks_args){.pattern = *krill_whole_pattern(whole),
                                       .values = values,
                                       .has_no_lone_entry = facts->has_no_lone_entry,
                                       .chunks = in_chunks ? krill_chunks_in(width_of(whole)) : 0,
                                       .inverse_diagonal = inverse_diagonal,
                                       .maxima = krill_zeroed_maxima(context),
                                       .shapes = in_chunks && whole->offdiag.block.rows == 0
                                                     ? krill_shapes_of(matrix)
                                                     : (krill_shapes){NULL, NULL, 0}};
}

krill_status krill_finish_analysis(krill_context *context, const krill_distributed_matrix *whole,
                                   const krill_analyse_chunks_args *args,
                                   krill_value_facts *facts) {
    krill_backend *backend = context->backend;
    const krill_prepared_matrix *matrix = &whole->square;
    const krill_analysis_kernels *kernels = &backend->analysis[matrix->type];
    const krill_csr *pattern = &args->pattern;
    kernels->analyse_chunks(
        backend, krill_count_chunks(pattern->rows, args->chunks) - args->first_item, args);
    if (args->chunks == 0) kernels->analyse_entries(backend, pattern->entries, args);
    krill_maxima found;
    KRILL_TRY(krill_fetch(context, &found, args->maxima, sizeof found));

    const int64_t *slot = found.slot;
    const int64_t bad = krill_first_noted(slot[KRILL_FIRST_NON_FINITE]);
    const int64_t singular = krill_first_noted(slot[KRILL_FIRST_SINGULAR]);
    const int64_t places = INT64_C(1) << 31;
    *facts = (krill_value_facts){
        .bad_row = bad < 0 ? -1 : bad / places,
        .bad_column = bad % places,
        .largest = krill_magnitude_noted(slot[KRILL_LARGEST_VALUE]),
        .asymmetry = krill_magnitude_noted(slot[KRILL_ASYMMETRY]),
        .has_no_lone_entry = !slot[KRILL_ANY_LONE_ENTRY],
        .first_singular_row = singular < 0 ? -1 : singular / 2,
        .that_diagonal_is_absent = singular % 2 == 0,
        .largest_inverses = {krill_magnitude_noted(slot[KRILL_LARGEST_POSITIVE_INVERSE]),
                             krill_magnitude_noted(slot[KRILL_LARGEST_NEGATIVE_INVERSE])},
        .has_both_signs =
            slot[KRILL_LARGEST_POSITIVE_INVERSE] && slot[KRILL_LARGEST_NEGATIVE_INVERSE],
        .firmest_hold = (int32_t)slot[KRILL_FIRMEST_HOLD]};
    const krill_space space = krill_space_of(context, whole, matrix->type, pattern->rows);
    facts->is_diagonal = whole->entries_in_all <= krill_rows_in_all(&space);
    return krill_join_facts(context, whole, args->values, facts);
}

krill_status krill_analyse_values(krill_context *context, const krill_distributed_matrix *whole,
                                  const void *values, void *inverse_diagonal,
                                  krill_value_facts *facts) {
    const krill_analyse_chunks_args args =
        krill_begin_analysis(context, whole, values, inverse_diagonal, facts);
    return krill_finish_analysis(context, whole, &args, facts);
}

/* The kinds of rows, and then for each size of node the ranks whose rows it does not divide. */
enum { MISFITS = KRILL_ROW_KINDS, TALLIES = MISFITS + KRILL_LARGEST_FOUND_NODE - 1 };

/* Some nodes may differ, as where one of their unknowns is fixed. */
static krill_node_shape shape_of_nodes(const double *tallies) {
    const double most = 0.75 * tallies[KRILL_COUPLED_ROW];
    for (int32_t n = KRILL_LARGEST_FOUND_NODE; n > 1; n--) {
        const double aligned =
            tallies[MISFITS + n - 2] > 0 ? 0 : tallies[KRILL_ROW_OF_NODE + n - 2];
        const double in_runs = tallies[KRILL_ROW_OF_RUN + n - 2];
        if (aligned > most || in_runs > most) return (krill_node_shape){n, aligned < in_runs};
    }
    return (krill_node_shape){1, false};
}

krill_status krill_sample_rows(krill_context *context, int32_t type, const krill_csr *pattern,
                               const void *values, krill_row_statistics *statistics) {
    const int64_t stride = pattern->rows / LARGEST_SAMPLE + 1;
    const int64_t count = (pattern->rows + stride - 1) / stride;
    const krill_classify_rows_args args = {*pattern, values, stride,
                                           krill_borrow(context, count, sizeof(uint16_t))};
    if (!args.kinds) return KRILL_ERROR_MEMORY;
    context->backend->analysis[type].classify_rows(context->backend, count, &args);
    uint16_t kinds[LARGEST_SAMPLE];
    if (count > 0)
        KRILL_TRY(krill_fetch(context, kinds, args.kinds, (size_t)count * sizeof *kinds));
    krill_give_back(context, args.kinds);

    double rows[TALLIES] = {0};
    for (int32_t n = 2; n <= KRILL_LARGEST_FOUND_NODE; n++)
        rows[MISFITS + n - 2] = pattern->rows % n != 0;
    for (int64_t i = 0; i < count; i++)
        for (uint32_t kind = 0; kind < KRILL_ROW_KINDS; kind++)
            if ((uint32_t)kinds[i] >> kind & 1U) rows[kind] += (double)stride;
    KRILL_TRY(krill_sum_over_ranks(context, TALLIES, rows));
    *statistics = (krill_row_statistics){rows[KRILL_COUPLED_ROW],     rows[KRILL_BALANCED_ROW],
                                         rows[KRILL_UNDOMINATED_ROW], rows[KRILL_NEGATIVE_ROW],
                                         rows[KRILL_HOLLOW_ROW],      shape_of_nodes(rows)};
    return KRILL_SUCCESS;
}
