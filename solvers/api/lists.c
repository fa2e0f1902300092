/* The calls of krill/numbering.h. */
#include "solvers/api/solver.h"
#include "src/distributed/ranks.h"
#include "src/runtime/call.h"

#include <krill/numbering.h>

#include <inttypes.h>

/* One call's arguments, and what comes of them. */
typedef struct request {
    const char *call;
    krill_rank_lists lists;
    const krill_array *numbers, *sent_start, *sent, *received_start, *received;
} request;

static krill_status copy_lists(krill_context *context, request *given) {
    krill_rank_lists *lists = &given->lists;
    const bool has_ranks = lists->kind != KRILL_GLOBAL_NUMBER_LIST;
    KRILL_TRY(krill_check_size(lists->count,
                               has_ranks ? "the number of neighbours" : "the number of rows"));
    KRILL_TRY(krill_copy_list_numbers(
        context, given->numbers, has_ranks ? "the array of ranks" : "the array of global numbers",
        lists));
    if (!has_ranks) return KRILL_SUCCESS;
    KRILL_TRY(krill_copy_item_lists(context, lists->count, given->sent_start, given->sent,
                                    given->received_start ? "the sent rows" : "the shared rows",
                                    &lists->sent));
    if (!given->received_start) return KRILL_SUCCESS;
    return krill_copy_item_lists(context, lists->count, given->received_start,
                                 given->received->type == KRILL_NO_TYPE ? NULL : given->received,
                                 "the ghosts", &lists->received);
}

static krill_status copy_through(krill_context *context, void *argument) {
    request *given = argument;
    KRILL_TRY(krill_begin_call(context, "%s(%" PRId64 ", %s, ...)", given->call, given->lists.count,
                               krill_shown(context, given->numbers).text));
    krill_call_alone(context);
    return krill_end_call(context, copy_lists(context, given));
}

static krill_status set_lists(krill_solver *solver, request given) {
    KRILL_TRY(krill_check_solver(solver));
    const krill_connection *connection = solver->hooks.connection;
    if (!connection || !connection->transport->start)
        return KRILL_FAIL(KRILL_ERROR_STATE, "%s needs a communicator first", given.call);
    const krill_status status = krill_copy_for(solver, copy_through, &given);
    krill_forget_lists(status == KRILL_SUCCESS ? &solver->hooks.lists : &given.lists);
    if (status == KRILL_SUCCESS) solver->hooks.lists = given.lists;
    return status;
}

krill_status krill_solver_set_neighbours(krill_solver *solver, int64_t count, krill_array ranks,
                                         krill_array send_start, krill_array send_rows,
                                         krill_array receive_start, krill_array ghosts) {
    return set_lists(solver, (request){"set_neighbours",
                                       {.kind = KRILL_NEIGHBOUR_LISTS, .count = count},
                                       &ranks,
                                       &send_start,
                                       &send_rows,
                                       &receive_start,
                                       &ghosts});
}

krill_status krill_solver_set_shared_rows(krill_solver *solver, int64_t count, krill_array ranks,
                                          krill_array start, krill_array rows) {
    return set_lists(solver, (request){.call = "set_shared_rows",
                                       .lists = {.kind = KRILL_SHARED_ROW_LISTS, .count = count},
                                       .numbers = &ranks,
                                       .sent_start = &start,
                                       .sent = &rows});
}

krill_status krill_solver_set_global_numbers(krill_solver *solver, int64_t rows,
                                             krill_array numbers) {
    return set_lists(solver, (request){.call = "set_global_numbers",
                                       .lists = {.kind = KRILL_GLOBAL_NUMBER_LIST, .count = rows},
                                       .numbers = &numbers});
}
