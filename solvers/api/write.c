/* krill_solver_write: gathers on the host all that a solve depends on. */
#include "solvers/api/gather_set.h"
#include "solvers/api/solve.h"
#include "solvers/system/option_table.h"
#include "solvers/system/read_options.h"
#include "solvers/system/system.h"
#include "src/distributed/numbering.h"
#include "src/distributed/shared.h"
#include "src/runtime/array.h"
#include "src/runtime/error.h"
#include "src/runtime/indices.h"
#include "src/runtime/log.h"
#include "src/runtime/strided.h"
#include "src/runtime/words.h"

#include <stdlib.h>
#include <string.h>

enum { ARRAYS = 6, OPTIONS_SIZE = KRILL_OPTIONS_TEXT_SIZE + 1 };

static bool describes_caller(const char *key) {
    static const char *const keys[] = {"base",    "stored",    "device",
                                       "backend", "transport", "shared_b"};
    for (size_t k = 0; k < sizeof keys / sizeof *keys; k++)
        if (krill_same_word(key, keys[k])) return true;
    return false;
}

/* The options that mean the same for a file on another machine, one to a line. */
static krill_status list_options(const krill_system *system, char lines[OPTIONS_SIZE]) {
    krill_options options = system->options;
    if (system->choice.precond->purpose == KRILL_FOR_CALLBACK) options.precond = KRILL_AUTO;
    char words[OPTIONS_SIZE - 1];
    krill_options_text(&options, words, sizeof words);
    for (const char *at = words; krill_more_settings(&at);) {
        const char *word = at;
        krill_setting setting;
        KRILL_TRY(krill_next_setting(&at, &setting));
        if (describes_caller(setting.key)) continue;
        memcpy(lines, word, (size_t)(at - word));
        lines += at - word;
        *lines++ = '\n';
    }
    *lines = '\0';
    return KRILL_SUCCESS;
}

static const char *what_a_replay_lacks(const krill_system *system) {
    if (system->choice.precond->purpose == KRILL_FOR_CALLBACK)
        return "the program had a preconditioner callback, which a replay cannot have";
    if (krill_rank_count(system->context) > 1)
        return "the program ran on several ranks, so a replay on one rounds differently, and may "
               "have another preconditioner";
    if (system->options.reuse == KRILL_REUSE_KEEP &&
        system->choice.precond->purpose != KRILL_FOR_NO_DIAGONAL)
        return "under reuse=keep the program's preconditioner may stem from earlier values, which "
               "a replay cannot have";
    /* The others' structure follows from the pattern, so that a refresh is as good as new. */
    const bool has_old_structure = system->service.state == KRILL_REUSE_REFRESH &&
                                   system->computed.kind &&
                                   system->computed.kind->costs.rebuild > 0;
    if (has_old_structure || (system->computed.kind && system->service.state == KRILL_REUSE_KEEP))
        return "the program's preconditioner was kept or refreshed from earlier values, and a "
               "replay builds it anew";
    if (system->plan.at != system->plan.first)
        return "in the program auto had moved on from its first choice, where a replay starts";
    if (krill_needs_statistics(&system->plan.premises) && system->plan.records[0].has_new_values)
        return "in the program auto had chosen for earlier values, and a replay chooses anew";
    if (system->recycled.count > 0)
        return "the program improves its guess from earlier solutions, which a replay cannot have";
    return NULL;
}

static krill_array view_of_indices(krill_indices indices, int64_t count) {
    return krill_array_of(indices.data, indices.wide ? KRILL_INT64 : KRILL_INT32, count);
}

static krill_array view_of_zeros(int32_t type, int64_t count) {
    static const union {
        float in_single[2];
        double in_double[2];
    } zero;
    krill_array view = krill_array_of(&zero, type, count);
    view.stride[0] = 0;
    return view;
}

/* Turns a view of device memory into one of *copy, which the caller frees. */
static krill_status bring_to_host(krill_context *context, krill_array *array, int64_t count,
                                  void **copy) {
    if (count == 0) return KRILL_SUCCESS;
    krill_side *side = NULL;
    KRILL_TRY(krill_side_of(context, array->data, &side));
    if (side == &context->host) return KRILL_SUCCESS;
    *copy = malloc((size_t)(count * krill_type_size(array->type)));
    if (!*copy)
        return KRILL_FAIL(KRILL_ERROR_MEMORY, "out of host memory for a copy of the system");
    const krill_array on_device = *array;
    *array = krill_array_of(*copy, on_device.type, count);
    return krill_transfer(context, count, &on_device, array);
}

static krill_status write_from_host(krill_context *context, const char *prefix, krill_file_set *set,
                                    krill_array schur_arrays[3]) {
    krill_array *const arrays[ARRAYS] = {&set->row_start, &set->columns, &set->values,
                                         &set->b,         &set->x,       &set->null_space};
    const int64_t n = set->rows;
    const int64_t counts[ARRAYS] = {n + 1, set->entries, set->entries, n, n, n * set->null_vectors};
    void *copies[ARRAYS] = {NULL};
    krill_status status = KRILL_SUCCESS;
    for (int a = 0; a < ARRAYS && status == KRILL_SUCCESS; a++)
        status = bring_to_host(context, arrays[a], counts[a], &copies[a]);
    if (status == KRILL_SUCCESS) status = krill_wait(context);
    if (status == KRILL_SUCCESS && context->ranks)
        status = krill_gather_set(context, set, schur_arrays);
    if (status == KRILL_SUCCESS && krill_rank(context) == 0)
        status = krill_write_file_set(prefix, set);
    for (int a = 0; a < ARRAYS; a++) free(copies[a]);
    return status;
}

/* Columns of whole numbers, with `shift` added. */
static krill_status view_of_numbers(krill_context *context, const int32_t *given, int64_t rows,
                                    int64_t columns, int32_t shift, krill_array *view) {
    if (rows == 0) return KRILL_SUCCESS;
    double *numbers = krill_borrow_on_host(context, columns * rows, sizeof *numbers);
    if (!numbers) return KRILL_ERROR_MEMORY;
    for (int64_t k = 0; k < columns * rows; k++) numbers[k] = given[k] + shift;
    const int64_t size = sizeof *numbers;
    *view = (krill_array){numbers, KRILL_REAL64, 2, {rows, columns}, {size, size * rows}};
    return KRILL_SUCCESS;
}

/* One that no split has taken has not been checked either. Gives whether all ranks' are sound. */
static krill_status check_schur(krill_context *context, const krill_given_schur *schur,
                                int32_t type, bool *is_sound) {
    double rows = (double)schur->rows;
    if (krill_is_global(context)) KRILL_TRY(krill_sum_over_ranks(context, 1, &rows));
    bool is_faulty = schur->rows > 0 && schur->type != type;
    for (int64_t k = 0; schur->rows > 0 && !is_faulty && k < schur->entries; k++)
        is_faulty = schur->columns[k] < schur->row_start[0] ||
                    schur->columns[k] >= schur->row_start[0] + (int64_t)rows;
    KRILL_TRY(krill_on_any_rank(context, &is_faulty));
    *is_sound = !is_faulty;
    return KRILL_SUCCESS;
}

/* Gives the set global columns, and the b and x that a solve would see. */
static krill_status take_rank_part(const krill_system *system, krill_file_set *set) {
    krill_context *context = system->context;
    const krill_csr *pattern = &system->assembly.pattern;
    const krill_indices columns =
        krill_new_indices(context, pattern->entries, true, KRILL_BLOCK_BORROWED);
    if (!columns.data) return KRILL_ERROR_MEMORY;
    krill_change_numbering(
        context,
        (krill_items){pattern->entries, pattern->columns, krill_numbering_of(&system->matrix.halo)},
        KRILL_GLOBAL, columns);
    set->columns = view_of_indices(columns, pattern->entries);
    if (!krill_sharing_of(context)) return KRILL_SUCCESS;
    krill_vector_pair pair = {&set->b, &set->x, "b", "x", NULL, NULL, false};
    KRILL_TRY(krill_stage_pair(system, true, &pair));
    set->b = krill_array_of(pair.staged_in, set->values.type, set->rows);
    set->x = krill_array_of(pair.staged_out, set->values.type, set->rows);
    return KRILL_SUCCESS;
}

static krill_status write_system(const krill_system *system, const char *prefix,
                                 const krill_array *b, const krill_array *x) {
    KRILL_TRY(krill_open_call(system->context, KRILL_CALL_WRITE));
    if (!system->has_matrix)
        return KRILL_FAIL(KRILL_ERROR_STATE, "a matrix-free solver has no matrix to write");
    if (!prefix || !*prefix) return KRILL_FAIL(KRILL_ERROR_NULL, "the prefix is null or empty");
    krill_context *context = system->context;
    const krill_csr *pattern = &system->assembly.pattern;
    const int32_t type = system->matrix.square.type;
    const int64_t n = pattern->rows, null_vectors = system->null_spaces.given.dimension;
    KRILL_TRY(krill_check_vector(system, b, "b"));
    KRILL_TRY(krill_check_vector(system, x, "x"));
    char options[OPTIONS_SIZE];
    KRILL_TRY(list_options(system, options));
    void *values = NULL;
    KRILL_TRY(krill_unload_rank_values(context, &system->matrix, &values));

    krill_file_set set = {
        .rows = n,
        .entries = pattern->entries,
        .null_vectors = null_vectors,
        .row_start = view_of_indices(pattern->row_start, n + 1),
        .columns = view_of_indices(pattern->columns, pattern->entries),
        .values = krill_array_of(values, type, pattern->entries),
        .b = *b,
        .x = system->options.guess == KRILL_GUESS_ZERO ? view_of_zeros(type, n) : *x,
        .null_space = krill_array_of(system->null_spaces.given.vectors, type, n * null_vectors),
        .backend = krill_backend_names[krill_context_backend(context)],
        .note = what_a_replay_lacks(system),
        .options = options};
    const krill_modes *modes = krill_modes_for(system, &system->plan);
    *(modes->are_coordinates ? &set.coordinates : &set.near_null_space) =
        krill_view_of_modes(modes);
    /* Nodes and directions count from 1, as the files' indices do. */
    KRILL_TRY(view_of_numbers(context, modes->map.numbers, modes->map.rows, 2,
                              1 - context->options.base, &set.nodes));
    const krill_fields *fields = &system->hooks->fields;
    if (fields->rows == n)
        KRILL_TRY(view_of_numbers(context, fields->labels, n, 1, 0, &set.fields));
    const krill_given_schur *schur = &fields->schur;
    krill_array schur_arrays[] = {krill_array_of(schur->row_start, KRILL_INT64, schur->rows + 1),
                                  krill_array_of(schur->columns, KRILL_INT64, schur->entries),
                                  krill_array_of(schur->values, type, schur->entries)};
    bool is_sound = false;
    KRILL_TRY(check_schur(context, schur, type, &is_sound));
    if (is_sound && schur->rows > 0)
        set.schur = (krill_file_matrix){
            schur->rows,      schur->rows,      schur->entries,  (int32_t)schur->row_start[0],
            &schur_arrays[0], &schur_arrays[1], &schur_arrays[2]};
    if (context->ranks) KRILL_TRY(take_rank_part(system, &set));
    return write_from_host(context, prefix, &set, schur_arrays);
}

krill_status krill_solver_write(krill_solver *solver, const char *prefix, krill_array b,
                                krill_array x) {
    krill_system *system = NULL;
    KRILL_TRY(krill_system_of(solver, &system));
    krill_context *context = system->context;
    const krill_options *options = &system->options;
    krill_enter(context);
    krill_log(&options->common, KRILL_LOG_CALLS, "write(\"%s\", %s, %s)", prefix ? prefix : "",
              krill_logged_array(&options->common, &b).text,
              krill_logged_array(&options->common, &x).text);
    return krill_named(&options->common,
                       krill_leave(context, write_system(system, prefix, &b, &x)));
}
