#include "petsc/system.h"

#include "petsc/options.h"
#include "petsc/rows.h"
#include "petsc/spaces.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

PetscErrorCode krill_petsc_judge(PC pc, krill_status status, PCFailedReason *failure) {
    krill_petsc *self = pc->data;
    PetscFunctionBegin;
    *failure = PC_NOERROR;
    if (status == KRILL_SUCCESS) PetscFunctionReturn(0);
    PetscCall(PetscStrncpy(self->message, krill_message(), sizeof self->message));
    const bool is_of_numbers = status == KRILL_ERROR_VALUE || status == KRILL_NOT_CONVERGED;
    PetscCheck(is_of_numbers || status == KRILL_ERROR_MEMORY || status == KRILL_ERROR_DEVICE,
               krill_petsc_comm(pc), PETSC_ERR_ARG_WRONG, "Krill: %s", self->message);
    PetscCheck(!pc->erroriffailure, krill_petsc_comm(pc), PETSC_ERR_NOT_CONVERGED, "Krill: %s",
               self->message);
    PetscCall(PetscInfo(pc, "Krill: %s\n", self->message));
    *failure = status == KRILL_ERROR_MEMORY    ? PC_FACTOR_OUTMEMORY
               : status == KRILL_NOT_CONVERGED ? PC_SUBPC_ERROR
                                               : PC_SETUP_ERROR;
    pc->failedreason = *failure;
    PetscFunctionReturn(0);
}

PetscErrorCode krill_petsc_forget(krill_petsc_system *system) {
    PetscFunctionBegin;
    (void)krill_solver_destroy(&system->solver);
    PetscCall(PetscFree(system->row_start));
    PetscCall(PetscFree(system->columns));
    *system = (krill_petsc_system){.is_transposed = system->is_transposed};
    PetscFunctionReturn(0);
}

/* The summary goes to -info, and that of the latest set-up to PCView too. */
static void take_line(void *user, const char *line) {
    PC pc = user;
    krill_petsc *self = pc->data;
    const size_t used = strlen(self->log);
    if (self->is_logging && used + strlen(line) + 1 < sizeof self->log)
        snprintf(self->log + used, sizeof self->log - used, "%s\n", line);
    (void)PetscInfo(pc, "%s\n", line);
}

static bool user_wants_log(const krill_petsc *self) {
    const char *environment = getenv("KRILL_OPTIONS");
    return krill_petsc_find_option(self, "log") || (environment && strstr(environment, "log"));
}

static PetscErrorCode id_of(MatNullSpace space, PetscObjectId *id) {
    PetscFunctionBegin;
    *id = 0;
    if (space) PetscCall(PetscObjectGetId((PetscObject)space, id));
    PetscFunctionReturn(0);
}

/* Comparing the arrays also finds the old pattern in a new Mat, and a new one in a conversion. */
static PetscErrorCode has_same_pattern(PC pc, const krill_petsc_system *system,
                                       const krill_petsc_rows *rows, int *same) {
    PetscBool equal = system->row_start && system->rows == rows->count ? PETSC_TRUE : PETSC_FALSE;
    PetscFunctionBegin;
    if (equal)
        PetscCall(PetscArraycmp(system->row_start, rows->row_start, rows->count + 1, &equal));
    if (equal)
        PetscCall(
            PetscArraycmp(system->columns, rows->columns, rows->row_start[rows->count], &equal));
    *same = equal;
    PetscCallMPI(MPI_Allreduce(MPI_IN_PLACE, same, 1, MPI_INT, MPI_LAND, krill_petsc_comm(pc)));
    PetscFunctionReturn(0);
}

static PetscErrorCode keep_pattern(krill_petsc_system *system, const krill_petsc_rows *rows) {
    const PetscInt entries = rows->row_start[rows->count];
    PetscFunctionBegin;
    system->rows = rows->count;
    PetscCall(PetscMalloc1(rows->count + 1, &system->row_start));
    PetscCall(PetscMalloc1(entries, &system->columns));
    PetscCall(PetscArraycpy(system->row_start, rows->row_start, rows->count + 1));
    PetscCall(PetscArraycpy(system->columns, rows->columns, entries));
    PetscFunctionReturn(0);
}

static PetscErrorCode create_solver(PC pc, krill_solver **solver) {
    PetscFunctionBegin;
    const bool is_made =
        krill_solver_create(solver) == KRILL_SUCCESS &&
        krill_solver_set_communicator(*solver, krill_petsc_comm(pc)) == KRILL_SUCCESS &&
        (user_wants_log(pc->data) ||
         krill_solver_set_logger(*solver, take_line, pc) == KRILL_SUCCESS);
    PetscCheck(is_made, PETSC_COMM_SELF, PETSC_ERR_LIB, "Krill: %s", krill_message());
    PetscFunctionReturn(0);
}

/* The old solver goes first, so that two hierarchies are never held together. */
static PetscErrorCode set_up(PC pc, krill_petsc_system *system, const krill_petsc_rows *rows,
                             PetscInt block, const char *options, krill_status *status) {
    krill_petsc *self = pc->data;
    const PetscInt n = rows->count, entries = rows->row_start[n];
    char text[KRILL_PETSC_TEXT_SIZE + sizeof self->tolerances];
    PetscFunctionBegin;
    PetscCall(PetscLogEventBegin(krill_petsc_event.set_up, pc, 0, 0, 0));
    PetscCall(krill_petsc_forget(system));
    PetscCall(create_solver(pc, &system->solver));
    PetscCall(krill_petsc_give_modes(pc, block, system->solver, status));
    self->log[0] = '\0';
    self->is_logging = true;
    if (*status == KRILL_SUCCESS) {
        PetscCall(PetscSNPrintf(text, sizeof text, "%s%s", options, self->tolerances));
        *status = krill_solver_setup(system->solver, n, n, KRILL_ARRAY(rows->row_start, n + 1),
                                     KRILL_ARRAY(rows->columns, entries),
                                     KRILL_ARRAY(rows->values, entries), text);
    } else {
        *status = krill_solver_decline(system->solver, 1, *status, krill_message());
    }
    self->is_logging = false;
    if (*status == KRILL_SUCCESS) PetscCall(keep_pattern(system, rows));
    PetscCall(PetscStrncpy(system->options, options, sizeof system->options));
    PetscCall(PetscStrncpy(system->tolerances, self->tolerances, sizeof system->tolerances));
    system->first_iterations = -1;
    PetscCall(PetscLogEventEnd(krill_petsc_event.set_up, pc, 0, 0, 0));
    PetscFunctionReturn(0);
}

/* As a preconditioner Krill sees no iterations, so the KSP's decide when refreshing is not enough.
 * A system that is not stale has new values under KSPSetReusePreconditioner. */
static PetscErrorCode update(PC pc, krill_petsc_system *system, const krill_petsc_rows *rows,
                             krill_status *status) {
    const krill_petsc *self = pc->data;
    const char *named = krill_petsc_find_option(self, "reuse");
    const bool has_aged =
        system->first_iterations >= 0 && system->last_iterations > 2 * system->first_iterations + 2;
    const char *reuse = !system->is_stale                  ? "reuse=keep"
                        : named                            ? named
                        : self->role == KRILL_PETSC_SOLVER ? "reuse=auto"
                        : has_aged                         ? "reuse=rebuild"
                                                           : "reuse=refresh";
    char text[64];
    PetscFunctionBegin;
    snprintf(text, sizeof text, "%.*s", (int)strcspn(reuse, "\n"), reuse);
    if (has_aged) system->first_iterations = -1;
    PetscCall(PetscLogEventBegin(krill_petsc_event.update, pc, 0, 0, 0));
    *status = krill_solver_update(system->solver,
                                  KRILL_ARRAY(rows->values, rows->row_start[rows->count]), text);
    PetscCall(PetscLogEventEnd(krill_petsc_event.update, pc, 0, 0, 0));
    PetscFunctionReturn(0);
}

static PetscErrorCode take_matrix(PC pc, krill_petsc_system *system, krill_status *status) {
    const krill_petsc *self = pc->data;
    char options[KRILL_PETSC_TEXT_SIZE];
    MatNullSpace near = NULL;
    PetscObjectId near_id = 0;
    PetscInt block = 1;
    krill_petsc_rows rows;
    int is_same = 0;
    PetscFunctionBegin;
    PetscCall(krill_petsc_block(pc, &block));
    PetscCall(krill_petsc_setup_options(self, block, options));
    PetscCall(krill_petsc_near_null_space(pc, &near));
    PetscCall(id_of(near, &near_id));
    PetscCall(krill_petsc_get_rows(pc->pmat, system->is_transposed, &rows));
    if (strcmp(options, system->options) == 0 && near_id == system->near_null_space &&
        self->coordinates.serial == system->coordinates)
        PetscCall(has_same_pattern(pc, system, &rows, &is_same));
    PetscCall(is_same ? update(pc, system, &rows, status)
                      : set_up(pc, system, &rows, block, options, status));
    PetscCall(krill_petsc_restore_rows(&rows));
    system->has_new_choice = true;
    system->near_null_space = near_id;
    system->coordinates = self->coordinates.serial;
    PetscCall(PetscObjectGetId((PetscObject)pc->pmat, &system->matrix));
    PetscCall(PetscObjectStateGet((PetscObject)pc->pmat, &system->values));
    PetscFunctionReturn(0);
}

/* A preconditioner may lag behind the matrix, but a solver may not. */
static PetscErrorCode is_behind(PC pc, const krill_petsc_system *system, bool *behind) {
    const krill_petsc *self = pc->data;
    PetscObjectId matrix = 0;
    PetscObjectState values = 0;
    PetscFunctionBegin;
    PetscCall(PetscObjectGetId((PetscObject)pc->pmat, &matrix));
    PetscCall(PetscObjectStateGet((PetscObject)pc->pmat, &values));
    *behind = !system->solver || system->is_stale || system->usage != self->usage ||
              (self->role == KRILL_PETSC_SOLVER &&
               (matrix != system->matrix || values != system->values));
    PetscFunctionReturn(0);
}

PetscErrorCode krill_petsc_prepare(PC pc, krill_petsc_system *system) {
    const krill_petsc *self = pc->data;
    krill_status status = KRILL_SUCCESS;
    MatNullSpace null_space = NULL;
    PetscObjectId null_id = 0;
    bool behind = false;
    PetscFunctionBegin;
    PetscCall(is_behind(pc, system, &behind));
    if (!behind && system->failure != PC_NOERROR) {
        pc->failedreason = system->failure;
        PetscFunctionReturn(0);
    }
    if (behind) PetscCall(take_matrix(pc, system, &status));
    system->usage = self->usage;

    PetscCall(krill_petsc_null_space(pc, system->is_transposed, &null_space));
    PetscCall(id_of(null_space, &null_id));
    if (status == KRILL_SUCCESS && (null_id != system->null_space || (behind && null_space))) {
        PetscCall(krill_petsc_give_null_space(pc, null_space, system->solver, &status));
        system->null_space = null_id;
    }
    if (status == KRILL_SUCCESS && strcmp(system->tolerances, self->tolerances) != 0) {
        status = krill_solver_configure(system->solver, self->tolerances);
        PetscCall(PetscStrncpy(system->tolerances, self->tolerances, sizeof system->tolerances));
    }
    /* After an error, the next use tries again. */
    system->is_stale = true;
    PetscCall(krill_petsc_judge(pc, status, &system->failure));
    system->is_stale = false;
    PetscFunctionReturn(0);
}
