#include "tools/krill-solve/ranks.h"

#include "tools/krill-solve/partition.h"

#include <krill/mpi.h>

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

enum { LEADER = 0, LONGEST_MESSAGE = 1 << 30 };

static struct {
    int rank, size;
    int64_t *cuts; /* on the leader, the first row of each rank, and then all rows */
    bool has_part;
    linear_system part;
} team = {.size = 1};

/* The others wait for this rank, so it cannot just return. It has said why. */
static void *required(void *memory) {
    if (!memory) MPI_Abort(MPI_COMM_WORLD, BAD_INPUT);
    return memory;
}

static void transfer(void *data, int64_t bytes, int other, bool sends) {
    for (int64_t done = 0; done < bytes; done += LONGEST_MESSAGE) {
        const int piece = (int)(bytes - done < LONGEST_MESSAGE ? bytes - done : LONGEST_MESSAGE);
        if (sends)
            MPI_Send((char *)data + done, piece, MPI_BYTE, other, 0, MPI_COMM_WORLD);
        else
            MPI_Recv((char *)data + done, piece, MPI_BYTE, other, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
    }
}

/* The sender's pointers tell the receiver only which arrays there are. */
static void transfer_part(linear_system *part, int other, bool sends) {
    transfer(part, sizeof *part, other, sends);
    system_array arrays[SYSTEM_ARRAYS];
    linear_system_arrays(part, arrays);
    for (const system_array *array = arrays; array < arrays + SYSTEM_ARRAYS; array++) {
        if (!*array->data) continue;
        if (!sends) *array->data = required(allocate(array->bytes / 4, KRILL_INT32));
        transfer(*array->data, array->bytes, other, sends);
    }
}

static void deal_parts(const linear_system *system, const char *options) {
    team.cuts = required(allocate(team.size + 1, KRILL_INT64));
    cut_rows(system, options, team.size, team.cuts);
    for (int rank = team.size - 1; rank >= LEADER; rank--) {
        if (!copy_rows(system, team.cuts[rank], team.cuts[rank + 1], &team.part)) required(NULL);
        if (rank == LEADER) break;
        transfer_part(&team.part, rank, true);
        linear_system_free(&team.part);
    }
}

/* The leader's text, or its null, on every rank. The caller frees it. */
static char *broadcast(const char *text) {
    int length = text ? (int)strlen(text) : -1;
    MPI_Bcast(&length, 1, MPI_INT, LEADER, MPI_COMM_WORLD);
    if (length < 0) return NULL;
    char *copy = required(team.rank == LEADER ? new_text("%s", text) : new_text("%*s", length, ""));
    MPI_Bcast(copy, length, MPI_CHAR, LEADER, MPI_COMM_WORLD);
    return copy;
}

static krill_status attempt_part(void *x, attempt *one) {
    krill_solver *solver = NULL;
    if (!succeeded(krill_solver_create(&solver)) ||
        !succeeded(krill_solver_set_communicator(solver, MPI_COMM_WORLD)))
        required(NULL);
    const krill_status status = attempt_with(solver, &team.part, x, one);
    krill_solver_destroy(&solver);
    return status;
}

static void transfer_x(char *x, int64_t size, bool sends) {
    for (int rank = LEADER + 1; rank < team.size; rank++)
        transfer(x + team.cuts[rank] * size, (team.cuts[rank + 1] - team.cuts[rank]) * size, rank,
                 sends);
}

krill_status ranks_attempt(const linear_system *system, void *x, attempt *one) {
    if (system->schur.rows > 0 && !system->fields.values) {
        snprintf(one->report.message, sizeof one->report.message,
                 "on several ranks a Schur matrix needs --fields, to tell whose its rows are");
        return KRILL_ERROR_OPTION;
    }
    free(broadcast(one->options));
    if (!team.has_part) deal_parts(system, one->options);
    team.has_part = true;
    transfer_x(x, krill_type_size(system->type), true);
    const krill_status status = attempt_part(x, one);
    transfer_x(x, krill_type_size(system->type), false);
    return status;
}

static void follow(void) {
    for (char *options = NULL; (options = broadcast(NULL)); free(options)) {
        if (!team.has_part) transfer_part(&team.part, LEADER, false);
        team.has_part = true;
        const int64_t bytes = team.part.rows * krill_type_size(team.part.type);
        void *x = required(allocate(team.part.rows, team.part.type));
        transfer(x, bytes, LEADER, false);
        (void)attempt_part(x, &(attempt){.options = options});
        transfer(x, bytes, LEADER, true);
        free(x);
    }
}

static bool all_agree(const char *own) {
    char *first = broadcast(own);
    int agrees = is(first, own);
    free(first);
    MPI_Allreduce(MPI_IN_PLACE, &agrees, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
    return agrees;
}

/* Ranks that were each meant to solve a file of their own would silently solve only the first. */
static bool have_one_command(int count, char **words) {
    char folder[PATH_MAX] = "", number[16];
    snprintf(number, sizeof number, "%d", count);
    bool agree = all_agree(getcwd(folder, sizeof folder) ? folder : "") && all_agree(number);
    for (int k = 1; agree && k < count; k++) agree = all_agree(words[k]);
    if (!agree && team.rank == LEADER)
        print_message("the ranks have different arguments or working folders; set "
                      "KRILL_SOLVE_MPI=no for each to work alone");
    return agree;
}

int32_t ranks_count(void) {
    return team.size;
}

exit_status ranks_run(int32_t launched, int count, char **words,
                      exit_status (*lead)(int count, char **words)) {
    int provided = 0, status = BAD_INPUT;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &team.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &team.size);
    if (team.size == 1) {
        print_message("started on %" PRId32
                      " ranks, but MPI sees only one: use the launcher of the "
                      "MPI that Krill was built with, or set KRILL_SOLVE_MPI=no",
                      launched);
    } else if (have_one_command(count, words)) {
        if (team.rank == LEADER) {
            status = (int)lead(count, words);
            free(broadcast(NULL));
        } else {
            follow();
        }
        MPI_Bcast(&status, 1, MPI_INT, LEADER, MPI_COMM_WORLD);
    }
    if (team.has_part) linear_system_free(&team.part);
    free(team.cuts);
    MPI_Finalize();
    return (exit_status)status;
}
