/* The life of a preconditioner that splits a coupled system into its fields. */
#include "kernels/runtime/basics.h"
#include "solvers/precond/split/labels.h"
#include "solvers/precond/split/schur.h"
#include "solvers/precond/split/solvers.h"
#include "solvers/precond/split/stages.h"
#include "src/runtime/error.h"
#include "src/runtime/log.h"

#include <inttypes.h>

static bool is_schur_form(const krill_split_state *self) {
    return self->form == KRILL_SPLIT_SCHUR || self->form == KRILL_SPLIT_SADDLE;
}

/* Block Jacobi or block Gauss-Seidel, which comes back if it must be Hermitian. */
static krill_status build_sweep(krill_split_state *self, const krill_subject *subject) {
    const bool is_additive = self->form == KRILL_SPLIT_ADDITIVE;
    for (int32_t field = 1; field <= self->count; field++) {
        KRILL_TRY(krill_plan_field(self, subject, field, KRILL_OWN_BLOCK, 0));
        KRILL_TRY(krill_add_stage(self, krill_just(field), is_additive ? 0 : krill_up_to(field - 1),
                                  (krill_split_stage){.solver = &self->solvers[field]}));
    }
    for (int32_t field = self->count; self->is_definite && !is_additive && field > 0; field--)
        KRILL_TRY(
            krill_add_stage(self, krill_just(field), krill_up_to(self->count),
                            (krill_split_stage){.solver = &self->solvers[field], .adds = true}));
    return KRILL_SUCCESS;
}

/* Constrained pressure residual (Wallis): a solve for the pressures alone, with zeros for the rest,
 * and then block ILU for the residual of all. */
static krill_status build_cpr(krill_split_state *self, const krill_subject *subject) {
    const uint32_t all = krill_up_to(self->count);
    krill_field_solver *pressure = &self->solvers[1];
    KRILL_TRY(krill_plan_field(self, subject, 1, KRILL_WEIGHTED_SUMS, 0));
    KRILL_TRY(krill_plan_field(self, subject, 0, KRILL_OWN_BLOCK, 0));
    KRILL_TRY(
        krill_add_stage(self, all & ~krill_just(1), 0, (krill_split_stage){.ignores_x = true}));
    KRILL_TRY(krill_add_stage(self, krill_just(1), 0,
                              (krill_split_stage){.coupling = &pressure->elimination.left,
                                                  .solver = pressure,
                                                  .weighs_x = true}));
    return krill_add_stage(self, all, krill_just(1),
                           (krill_split_stage){.solver = self->solvers, .adds = true});
}

static krill_status fill_fields(krill_split_state *self, const krill_subject *subject) {
    for (int32_t field = 0; field <= self->count; field++)
        if (self->solvers[field].rows) KRILL_TRY(krill_fill_field(self, subject, field));
    return KRILL_SUCCESS;
}

static krill_status fill(krill_split_state *self, const krill_subject *subject) {
    self->matrix.values = subject->values;
    KRILL_TRY(is_schur_form(self) ? krill_refresh_schur(self, subject)
                                  : fill_fields(self, subject));
    krill_fill_stages(self);
    return KRILL_SUCCESS;
}

static void log_split(const krill_split_state *self, const krill_context_options *options) {
    static const char *const forms[] = {"",      "additive",     "multiplicative",
                                        "Schur", "saddle-point", "CPR"};
    static const char *const schurs[] = {"the given matrix", "schur=diagonal", "schur=explicit",
                                         "schur=lsc", "schur=augmented"};
    krill_log(options, KRILL_LOG_SUMMARY, "split: %s form%s%s%s", forms[self->form],
              is_schur_form(self) ? " with " : "", is_schur_form(self) ? schurs[self->schur] : "",
              self->is_crossing ? ", and each direction of field 1 apart" : "");
    for (int32_t field = 1; field <= self->count; field++)
        krill_log(
            options, KRILL_LOG_SUMMARY, "split: field %" PRId32 ": %" PRId64 " rows%s%s", field,
            self->sets[field - 1].in_all, self->solvers[field].nested ? ", precond=" : "",
            self->solvers[field].nested ? self->nesting->precond(self->solvers[field].nested)->name
                                        : "");
}

/* What the ranks know of the matrix together, before they may part. */
typedef struct common_view {
    bool has_labels, has_schur;
    krill_row_statistics statistics;
} common_view;

static int32_t form_for(const krill_subject *subject, const common_view *view) {
    const krill_split_options *options = &subject->options->split;
    const bool has_fields = view->has_labels || options->fields.count > 0;
    const bool has_constraints =
        subject->facts->first_singular_row >= 0 || subject->facts->has_both_signs;
    if (options->split != KRILL_AUTO) return options->split;
    if (view->has_schur || options->schur != KRILL_AUTO || has_constraints)
        return KRILL_SPLIT_SADDLE;
    return has_fields || subject->options->block > 1 ? KRILL_SPLIT_MULTIPLICATIVE
                                                     : KRILL_SPLIT_SADDLE;
}

static krill_status build_parts(krill_split_state *self, const krill_subject *subject,
                                const common_view *view) {
    KRILL_TRY(krill_label_fields(self, subject, view->has_labels));
    if (is_schur_form(self)) {
        KRILL_TRY(krill_build_schur(self, subject, &view->statistics, view->has_schur));
        krill_fill_stages(self);
    } else {
        KRILL_TRY(self->form == KRILL_SPLIT_CPR ? build_cpr(self, subject)
                                                : build_sweep(self, subject));
        KRILL_TRY(fill(self, subject));
    }
    log_split(self, &subject->options->common);
    return krill_end_stages(self);
}

/* The caller's own exchange cannot carry a field alone, so each rank then splits its own block. */
static krill_status build(void *state, const krill_subject *subject) {
    krill_split_state *self = state;
    krill_context *context = subject->space.context;
    const krill_fields *fields = subject->fields;
    int64_t given[] = {fields->rows, fields->schur.rows};
    KRILL_TRY(krill_max_over_ranks(context, 2, given));
    common_view view = {.has_labels = given[0] > 0, .has_schur = given[1] > 0};
    KRILL_TRY(krill_sample_rows(context, subject->space.type, &subject->assembly->pattern,
                                subject->values, &view.statistics));
    self->space = subject->space;
    self->nesting = subject->nesting;
    self->options = subject->options->split;
    self->serial = fields->serial;
    self->is_definite = subject->is_definite;
    self->form = form_for(subject, &view);
    self->sign =
        2 * view.statistics.negative > view.statistics.coupled - view.statistics.hollow ? -1 : 1;
    self->is_alone = context->ranks && !krill_is_global(context);
    self->matrix = (krill_labelled){subject->assembly->pattern, subject->values, NULL};
    krill_ranks *ranks = self->is_alone ? krill_part_from_ranks(context) : context->ranks;
    const krill_status status = build_parts(self, subject, &view);
    context->ranks = ranks;
    return status;
}

static krill_status refresh(void *state, const krill_subject *subject) {
    krill_split_state *self = state;
    krill_context *context = self->space.context;
    krill_ranks *ranks = self->is_alone ? krill_part_from_ranks(context) : context->ranks;
    const krill_status status = fill(self, subject);
    context->ranks = ranks;
    return status;
}

static bool suits(const void *state, const krill_subject *subject) {
    const krill_split_state *self = state;
    bool holds =
        __builtin_memcmp(&self->options, &subject->options->split, sizeof self->options) == 0 &&
        self->serial == subject->fields->serial && self->is_definite == subject->is_definite;
    for (int32_t field = 0; field <= self->count; field++) {
        const krill_nested *nested = self->solvers[field].nested;
        holds = holds && (!nested || self->nesting->suits(nested, subject));
    }
    return holds && (!is_schur_form(self) || krill_schur_suits(self, subject));
}

static void release(void *state) {
    const krill_split_state *self = state;
    for (int32_t field = 0; field <= KRILL_MOST_FIELDS; field++)
        if (self->solvers[field].nested) self->nesting->release(self->solvers[field].nested);
}

/* Sharp jumps in viscosity leave some small eigenvalues, which a restart forgets. The basis is kept
 * to about 1.6 GB in double precision. */
static int64_t restart(const krill_options *options, int64_t rows) {
    enum { LONGEST = 100, MOST_ELEMENTS = 100000000 };
    return options->split.split == KRILL_SPLIT_CPR ? 0
                                                   : smaller(LONGEST, MOST_ELEMENTS / (rows + 1));
}

static krill_status check_options(const krill_options *options) {
    const krill_by_level *listed = &options->split.fields;
    for (int32_t k = 0; k < listed->count; k++)
        if (listed->values[k] > KRILL_MOST_FIELDS)
            return KRILL_FAIL(KRILL_ERROR_OPTION, "fields are numbered from 1 to %d",
                              KRILL_MOST_FIELDS);
    return KRILL_SUCCESS;
}

const krill_preconditioner_kind krill_split = {
    .name = "split",
    .purpose = KRILL_FOR_FIELDS,
    .costs = {.iteration = 10, .solve = 300, .refresh = 8, .rebuild = 20},
    .needs_matrix = true,
    .is_scalable = true,
    .check_options = check_options,
    .restart = restart,
    .state_size = sizeof(krill_split_state),
    .build = build,
    .refresh = refresh,
    .suits = suits,
    .as_operator = krill_split_operator,
    .release = release};
