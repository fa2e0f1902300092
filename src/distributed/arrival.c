#include "src/distributed/arrival.h"

#include "src/distributed/terms.h"
#include "src/runtime/array.h"
#include "src/runtime/error.h"
#include "src/runtime/indices.h"
#include "src/runtime/strided.h"
#include "src/runtime/transfer.h"

typedef struct arrival {
    krill_context *context;
    krill_prepared_matrix *matrix;
    const krill_assembly *assembly;
    void *given, *ordered;
    int64_t ordered_entries;
    krill_analyse_chunks_args analysis; /* of the rows that are still to come */
} arrival;

/* A row's analysis then needs no later one. */
static krill_status can_follow(krill_context *context, const krill_assembly *assembly,
                               const krill_distributed_matrix *whole, const krill_array *values,
                               const krill_value_facts *facts, bool *can) {
    const int64_t entries = assembly->pattern.entries;
    *can = assembly->keeps_rows && !assembly->group_start && facts->has_no_lone_entry &&
           entries > 0 && !context->ranks && krill_analyses_in_chunks(whole) &&
           context->backend->device != KRILL_ON_HOST && !context->backend->reaches_host &&
           krill_is_contiguous(values, entries);
    krill_side *side = NULL;
    if (*can) KRILL_TRY(krill_side_of(context, values->data, &side));
    *can = side == &context->host;
    return KRILL_SUCCESS;
}

static void order_entries(arrival *a, int64_t end) {
    const int64_t first = a->ordered_entries;
    krill_indices source = a->assembly->source;
    a->ordered_entries = end;
    if (!source.data) return;
    source.data = (char *)source.data + (size_t)first * krill_index_size(source.wide);
    a->context->backend->assemble_values[a->matrix->type].sum_groups(
        a->context->backend, end - first,
        &(krill_sum_groups_args){NULL,
                                 source,
                                 {.of = {a->given}},
                                 (char *)a->ordered + first * krill_type_size(a->matrix->type)});
}

/* No row is longer than the longest, which tells how many are whole at least. */
static void follow(void *user, size_t bytes) {
    arrival *a = user;
    const int64_t longest = a->assembly->longest_row;
    const int64_t end = (int64_t)bytes / krill_type_size(a->matrix->type) - longest;
    if (end <= a->ordered_entries) return;
    order_entries(a, end);
    const int64_t items =
        krill_count_chunks(end / longest / KRILL_SLICE * KRILL_SLICE, a->analysis.chunks);
    a->context->backend->analysis[a->matrix->type].analyse_chunks(
        a->context->backend, items - a->analysis.first_item, &a->analysis);
    a->analysis.first_item = items;
    krill_pack_early(a->context, a->matrix, a->ordered, end / longest);
}

krill_status krill_take_in_values(krill_context *context, const krill_assembly *assembly,
                                  krill_distributed_matrix *whole, int32_t count,
                                  const krill_array *parts, void *inverse_diagonal,
                                  const void **values, krill_value_facts *facts) {
    const int32_t type = whole->square.type;
    bool follows = false;
    KRILL_TRY(krill_check_parts(assembly, type, count, parts));
    KRILL_TRY(can_follow(context, assembly, whole, parts, facts, &follows));
    if (!follows) {
        KRILL_TRY(krill_assemble_rank_values(context, whole, assembly, type, parts, values));
        return krill_analyse_values(context, whole, *values, inverse_diagonal, facts);
    }
    const int64_t entries = assembly->pattern.entries;
    const size_t size = (size_t)krill_type_size(type);
    arrival a = {.context = context, .matrix = &whole->square, .assembly = assembly};
    KRILL_TRY(krill_stage(context, parts, entries, KRILL_STAGE_ROOM, &a.given));
    *values = a.ordered = assembly->source.data ? krill_borrow(context, entries, size) : a.given;
    if (!a.ordered) return KRILL_ERROR_MEMORY;
    krill_begin_early_packing(context, a.matrix);
    a.analysis = krill_begin_analysis(context, whole, a.ordered, inverse_diagonal, facts);
    KRILL_TRY(krill_upload(context, a.given, parts->data, (size_t)entries * size,
                           (krill_follower){follow, &a}));
    order_entries(&a, entries);
    return krill_finish_analysis(context, whole, &a.analysis, facts);
}
