/* PETSc's preconditioner type "krill". docs/petsc.md describes it for users. */
#ifndef KRILL_PETSC_PLUGIN_H
#define KRILL_PETSC_PLUGIN_H

#include <petsc/private/pcimpl.h>

#include <krill/mpi.h>

#include <stdbool.h>

enum { KRILL_PETSC_TEXT_SIZE = 2048 };

typedef enum krill_petsc_role {
    KRILL_PETSC_AUTO,
    KRILL_PETSC_PRECONDITIONER,
    KRILL_PETSC_SOLVER
} krill_petsc_role;

/* Krill's solver for the matrix, or for its transpose, and what that has been given. */
typedef struct krill_petsc_system {
    krill_solver *solver;
    bool is_transposed;
    bool is_stale;                  /* PETSc has asked for a set-up since */
    bool has_new_choice, has_tried; /* of a preconditioner, in a solve of Krill's own */
    PCFailedReason failure;         /* of the latest set-up or update */
    PetscObjectId matrix, null_space, near_null_space;
    PetscObjectState values;
    int64_t coordinates, usage; /* their serials */
    PetscInt rows, *row_start, *columns;
    char options[KRILL_PETSC_TEXT_SIZE], tolerances[128];

    /* The KSP's iterations with the preconditioner as it was built, or -1, and at the latest. */
    PetscInt first_iterations, last_iterations;
} krill_petsc_system;

typedef struct krill_petsc_coordinates {
    PetscInt dimensions, count;
    PetscReal *values;
    int64_t serial; /* 0 until some are given */
} krill_petsc_coordinates;

typedef struct krill_petsc {
    krill_petsc_role wanted; /* by -pc_krill_role */
    char
        options[KRILL_PETSC_TEXT_SIZE]; /* from the other -pc_krill_ flags, each after a line end */
    bool has_new_flags;                 /* which the KSP's tolerances have not yet followed */
    krill_petsc_coordinates coordinates;
    krill_petsc_system systems[2];

    /* What the latest user asked for. */
    krill_petsc_role role;
    const char *method, *hierarchy;
    char tolerances[128];
    int64_t usage; /* a serial of all that may call for other options in a set-up */

    bool is_iterating; /* a KSP other than preonly is between its pre-solve and post-solve */
    PetscErrorCode (*preonly)(KSP ksp); /* while Krill's solve stands in for it */

    /* For PCView. */
    char log[KRILL_PETSC_TEXT_SIZE], message[KRILL_MESSAGE_SIZE];
    bool is_logging;
} krill_petsc;

typedef struct krill_petsc_events {
    PetscLogEvent set_up, update;
} krill_petsc_events;
extern krill_petsc_events krill_petsc_event;

static inline MPI_Comm krill_petsc_comm(PC pc) {
    return PetscObjectComm((PetscObject)pc);
}

#endif
