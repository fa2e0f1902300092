/* Complete factors of the matrix, or of a rank's square part of it. They are made and held on the
 * host, by the program in direct/, in double precision for every type. */
#include "solvers/precond/direct/forecast.h"
#include "solvers/precond/direct/process.h"
#include "solvers/precond/direct/protocol.h"
#include "solvers/precond/host/fetch.h"
#include "src/runtime/error.h"
#include "src/runtime/log.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct direct {
    int32_t ordering;
    int64_t factor_memory;
    krill_process process; /* which a rank with no rows lacks */
    krill_direct_reply factors;
} direct;

static const double MEBIBYTE = 0x1p20;

/* From the back end's memory. */
static krill_status send_array(direct *self, krill_context *context, const void *data,
                               size_t bytes) {
    const void *on_host = NULL;
    KRILL_TRY(krill_view_on_host(context, data, bytes, &on_host));
    const krill_status status = krill_tell_process(&self->process, on_host, bytes);
    if (on_host != data) krill_pool_give_back(&context->host.pool, on_host);
    return status;
}

static krill_status hear_reply(direct *self, krill_direct_reply *reply) {
    KRILL_TRY(krill_hear_process(&self->process, reply, sizeof *reply));
    if (reply->end == KRILL_DIRECT_DONE) return KRILL_SUCCESS;
    if (reply->end == KRILL_DIRECT_FAILED)
        return KRILL_FAIL(KRILL_ERROR_VALUE,
                          "the direct solver failed, with MUMPS's error %" PRId32 " (%" PRId32 ")",
                          reply->codes[0], reply->codes[1]);
    if (reply->end == KRILL_DIRECT_NO_MEMORY)
        return KRILL_FAIL(KRILL_ERROR_MEMORY, "out of host memory in the direct solver");
    return KRILL_FAIL(KRILL_ERROR_MEMORY, "the direct solver needs %.0f MiB of host memory, %s",
                      ceil(reply->bytes / MEBIBYTE),
                      self->factor_memory < 0 ? "which is more than this machine has"
                                              : "which is more than factor_memory allows");
}

static krill_status refresh(void *state, const krill_subject *subject) {
    static const char *const forms[] = {"Cholesky", "LDL^T", "LU"};
    direct *self = state;
    const krill_space *space = &subject->space;
    const krill_value_facts *facts = subject->facts;
    if (space->length == 0) return KRILL_SUCCESS;
    const krill_direct_request request = {
        .is_hermitian = krill_is_nearly_hermitian(space->type, facts),
        .may_be_definite = facts->first_singular_row < 0 && !facts->has_both_signs};
    KRILL_TRY(krill_tell_process(&self->process, &request, sizeof request));
    KRILL_TRY(send_array(self, space->context, subject->values,
                         (size_t)subject->assembly->pattern.entries * krill_element_size(space)));
    const int32_t analyses = self->factors.analyses;
    KRILL_TRY(hear_reply(self, &self->factors));
    krill_log(&subject->options->common, KRILL_LOG_SUMMARY,
              "direct: %s factors of %.0f entries in %.0f MiB, ordered by %s%s",
              forms[self->factors.form], self->factors.factor_entries,
              ceil(self->factors.bytes / MEBIBYTE),
              self->factors.ordering == KRILL_ORDER_BY_DISSECTION ? "nested dissection" : "AMF",
              self->factors.analyses == analyses ? " as before" : "");
    return KRILL_SUCCESS;
}

static krill_status build(void *state, const krill_subject *subject) {
    direct *self = state;
    krill_context *context = subject->space.context;
    const krill_csr *pattern = &subject->assembly->pattern;
    self->ordering = subject->options->ordering;
    self->factor_memory = subject->options->factor_memory;
    if (pattern->rows == 0) return KRILL_SUCCESS;
    const krill_direct_header header = {
        pattern->rows, pattern->entries, krill_is_single(subject->space.type), self->ordering,
        self->factor_memory < 0 ? krill_host_bytes() : (double)self->factor_memory * MEBIBYTE};
    KRILL_TRY(krill_start_process(krill_is_complex(subject->space.type), &self->process));
    KRILL_TRY(krill_tell_process(&self->process, &header, sizeof header));
    KRILL_TRY(send_array(self, context, pattern->row_start.data,
                         (size_t)(pattern->rows + 1) * sizeof(int64_t)));
    KRILL_TRY(send_array(self, context, pattern->columns.data,
                         (size_t)pattern->entries * sizeof(int32_t)));
    return refresh(self, subject);
}

static bool suits(const void *state, const krill_subject *subject) {
    const direct *self = state;
    return self->ordering == subject->options->ordering &&
           self->factor_memory == subject->options->factor_memory &&
           (self->process.is_running || subject->space.length == 0);
}

/* One sweep through the factors serves all. Memory is found first, so that no failure leaves the
 * conversation halfway. */
static krill_status solve_all(const krill_operator *self, int32_t count, const void *const *x,
                              void *const *y) {
    direct *solver = (direct *)self->data;
    krill_context *context = self->space.context;
    const size_t bytes = (size_t)self->space.length * krill_element_size(&self->space);
    if (count == 0 || bytes == 0) return KRILL_SUCCESS;
    char *staged = krill_borrow_on_host(context, count, bytes);
    if (!staged) return KRILL_ERROR_MEMORY;
    for (int32_t c = 0; c < count; c++)
        KRILL_TRY(krill_copy_with_host(context, staged + (size_t)c * bytes, x[c], bytes, false));
    const krill_direct_request request = {.vectors = count};
    krill_direct_reply reply;
    KRILL_TRY(krill_tell_process(&solver->process, &request, sizeof request));
    KRILL_TRY(krill_tell_process(&solver->process, staged, (size_t)count * bytes));
    KRILL_TRY(hear_reply(solver, &reply));
    KRILL_TRY(krill_hear_process(&solver->process, staged, (size_t)count * bytes));
    for (int32_t c = 0; c < count; c++)
        KRILL_TRY(krill_copy_with_host(context, y[c], staged + (size_t)c * bytes, bytes, true));
    krill_pool_give_back(&context->host.pool, staged);
    return KRILL_SUCCESS;
}

static krill_status solve_one(const krill_operator *self, const void *x, void *y) {
    return solve_all(self, 1, &x, &y);
}

static void apply(const krill_operator *self, const void *x, void *y) {
    krill_apply_on_host(self, solve_one, x, y);
}

static krill_status solve_unflagged(const krill_operator *self, const krill_columns *columns) {
    const void *x[KRILL_MOST_COLUMNS];
    void *y[KRILL_MOST_COLUMNS];
    int32_t count = 0;
    for (int32_t c = 0; c < columns->count; c++) {
        int32_t is_skipped = 0;
        KRILL_TRY(krill_fetch(self->space.context, &is_skipped, krill_flag_of(columns, c),
                              sizeof is_skipped));
        x[count] = krill_x_of(columns, c);
        y[count] = krill_y_of(columns, c);
        count += !is_skipped;
    }
    return solve_all(self, count, x, y);
}

/* A failure stays with the context, where the next wait finds it. */
static void apply_to_many(const krill_operator *self, const krill_columns *columns, void *room) {
    (void)room;
    krill_context *context = self->space.context;
    if (context->callback_status == KRILL_SUCCESS)
        context->callback_status = solve_unflagged(self, columns);
}

static krill_operator as_operator(const void *state, const krill_space *space) {
    return (krill_operator){
        .space = *space,
        .data = state,
        .waits = true,
        .apply = apply,
        .many = {.apply = apply_to_many, .pays = true, .takes_any_count = true}};
}

static void remark(const void *state, char *text, size_t size) {
    const int64_t count = ((const direct *)state)->factors.null_pivots;
    if (count > 0)
        (void)snprintf(text, size, "; the factors have %" PRId64 " null pivot%s", count,
                       count == 1 ? "" : "s");
}

static void release(void *state) {
    krill_end_process(&((direct *)state)->process);
}

const krill_preconditioner_kind krill_direct = {.name = "direct",
                                                .purpose = KRILL_FOR_EXACT,
                                                .costs = {.iteration = 20, .refresh = 12},
                                                .needs_matrix = true,
                                                .guess = krill_guess_direct,
                                                .forecast = krill_forecast_direct,
                                                .state_size = sizeof(direct),
                                                .build = build,
                                                .refresh = refresh,
                                                .suits = suits,
                                                .as_operator = as_operator,
                                                .remark = remark,
                                                .release = release};
