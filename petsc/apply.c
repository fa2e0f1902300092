/* A PC cannot find its KSP, which shows itself only in the pre-solve. Whatever applies the PC
 * without one, as KSPMatSolve does under preonly, may take the result for the solution. So Krill is
 * a mere preconditioner only while a KSP that iterates is at work. */
#include "petsc/apply.h"

#include "petsc/options.h"
#include "petsc/spaces.h"
#include "petsc/system.h"

#include <petsc/private/kspimpl.h>

#include <string.h>
#include <strings.h>

/* PETSc's methods learn of a failed PC from the infinities in its result. */
static PetscErrorCode spoil(Vec y) {
#if PETSC_VERSION_LT(3, 22, 0)
    return VecSetInf(y);
#else
    return VecFlag(y, 1);
#endif
}

/* Solves from the guess in `out` if there is a `report`, and else preconditions. */
static PetscErrorCode run(const krill_petsc_system *system, Vec in, Vec out, krill_report *report,
                          krill_status *status) {
    const PetscScalar *from = NULL;
    PetscScalar *to = NULL;
    PetscInt n = 0;
    PetscFunctionBegin;
    PetscCall(VecGetLocalSize(in, &n));
    PetscCall(VecGetArrayRead(in, &from));
    PetscCall(report ? VecGetArray(out, &to) : VecGetArrayWrite(out, &to));
    *status =
        report
            ? krill_solver_solve(system->solver, KRILL_ARRAY(from, n), KRILL_ARRAY(to, n), report)
            : krill_solver_precondition(system->solver, KRILL_ARRAY(from, n), KRILL_ARRAY(to, n));
    PetscCall(report ? VecRestoreArray(out, &to) : VecRestoreArrayWrite(out, &to));
    PetscCall(VecRestoreArrayRead(in, &from));
    PetscFunctionReturn(0);
}

/* PETSc's methods would meet a tolerance below the rounding floor with their own residuals. */
static bool is_solved(const krill_report *report) {
    return report->converged || (report->reason == KRILL_REASON_STAGNATED && report->at_floor);
}

static PetscErrorCode apply(PC pc, bool transposed, Vec x, Vec y) {
    krill_petsc *self = pc->data;
    krill_petsc_system *system = &self->systems[transposed];
    krill_status status = KRILL_SUCCESS;
    krill_report report;
    PetscFunctionBegin;
    if (!self->is_iterating) PetscCall(krill_petsc_take_role(pc, NULL));
    PetscCall(krill_petsc_prepare(pc, system));
    PCFailedReason failure = system->failure;
    if (failure == PC_NOERROR) {
        const bool solves = self->role == KRILL_PETSC_SOLVER;
        if (solves) PetscCall(VecSet(y, 0));
        PetscCall(run(system, x, y, solves ? &report : NULL, &status));
        if (solves && is_solved(&report)) status = KRILL_SUCCESS;
        PetscCall(krill_petsc_judge(pc, status, &failure));
    }
    if (failure != PC_NOERROR) PetscCall(spoil(y));
    PetscFunctionReturn(0);
}

PetscErrorCode krill_petsc_apply(PC pc, Vec x, Vec y) {
    return apply(pc, false, x, y);
}

PetscErrorCode krill_petsc_apply_transpose(PC pc, Vec x, Vec y) {
    return apply(pc, true, x, y);
}

/* With another matrix than the operator, Krill's tests say nothing of the KSP's system. */
static KSPConvergedReason reason_of(KSP ksp, const krill_report *report) {
    if (is_solved(report) && ksp->pc->mat != ksp->pc->pmat) return KSP_CONVERGED_ITS;
    if (report->converged)
        return report->absolute_residual <= ksp->abstol ? KSP_CONVERGED_ATOL : KSP_CONVERGED_RTOL;
    if (is_solved(report)) return KSP_CONVERGED_HAPPY_BREAKDOWN;
    switch (report->reason) {
    case KRILL_REASON_MAX_ITERATIONS:
        return KSP_DIVERGED_ITS;
    case KRILL_REASON_DIVERGED:
        return KSP_DIVERGED_DTOL;
    case KRILL_REASON_INDEFINITE:
        return KSP_DIVERGED_INDEFINITE_MAT;
    case KRILL_REASON_NON_FINITE:
        return KSP_DIVERGED_NANORINF;
    default:
        return KSP_DIVERGED_BREAKDOWN;
    }
}

/* A monitor may read x, so it is called only where that is current: at the start and at the end. */
static PetscErrorCode monitor_start(KSP ksp) {
    Vec residual = NULL;
    PetscReal norm = 0;
    PetscFunctionBegin;
    if (ksp->numbermonitors == 0) PetscFunctionReturn(0);
    PetscCall(VecDuplicate(ksp->vec_rhs, &residual));
    PetscCall(KSP_MatMult(ksp, ksp->pc->pmat, ksp->vec_sol, residual));
    PetscCall(VecAXPY(residual, -1, ksp->vec_rhs));
    PetscCall(VecNorm(residual, NORM_2, &norm));
    PetscCall(VecDestroy(&residual));
    PetscCall(KSPMonitor(ksp, 0, norm));
    PetscFunctionReturn(0);
}

static PetscErrorCode report_solve(KSP ksp, const krill_report *report) {
    PC pc = ksp->pc;
    krill_petsc *self = pc->data;
    MatNullSpace null_space = NULL;
    PetscFunctionBegin;
    PetscCall(PetscStrncpy(self->message, report->message, sizeof self->message));
    PetscCall(krill_petsc_null_space(pc, ksp->transpose_solve, &null_space));
    if (null_space) PetscCall(MatNullSpaceRemove(null_space, ksp->vec_sol));
    ksp->its = (PetscInt)report->iterations;
    ksp->rnorm0 = (PetscReal)report->initial_absolute_residual;
    ksp->rnorm = (PetscReal)report->absolute_residual;
    ksp->reason = reason_of(ksp, report);
    PetscCall(KSPLogResidualHistory(ksp, ksp->rnorm0));
    PetscCall(KSPLogResidualHistory(ksp, ksp->rnorm));
    PetscCall(KSPMonitor(ksp, ksp->its, ksp->rnorm));
    /* PETSc itself knows whether a nested solve may end at its last iteration. */
    PetscCheck(!ksp->errorifnotconverged || ksp->reason > 0 || ksp->reason == KSP_DIVERGED_ITS,
               krill_petsc_comm(pc), PETSC_ERR_NOT_CONVERGED, "Krill: %s", report->message);
    PetscFunctionReturn(0);
}

/* Stands in for preonly's own solve, which takes no guess, and reports neither iterations nor a
 * reason. */
static PetscErrorCode solve(KSP ksp) {
    PC pc = ksp->pc;
    krill_petsc *self = pc->data;
    krill_petsc_system *system = &self->systems[ksp->transpose_solve];
    krill_status status = KRILL_SUCCESS;
    krill_report report;
    PetscFunctionBegin;
    ksp->ops->solve = self->preonly;
    ksp->its = 0;
    PetscCall(krill_petsc_prepare(pc, system));
    PCFailedReason failure = system->failure;
    if (failure == PC_NOERROR) {
        /* Later versions of PETSc leave this to the PC. */
        if (ksp->guess_zero) PetscCall(VecSet(ksp->vec_sol, 0));
        PetscCall(monitor_start(ksp));
        PetscCall(run(system, ksp->vec_rhs, ksp->vec_sol, &report, &status));
        if (status != KRILL_NOT_CONVERGED) PetscCall(krill_petsc_judge(pc, status, &failure));
    }
    if (failure == PC_NOERROR) {
        PetscCall(report_solve(ksp, &report));
    } else {
        ksp->reason = KSP_DIVERGED_PC_FAILED;
        PetscCall(spoil(ksp->vec_sol));
    }
    PetscFunctionReturn(0);
}

static bool is_strong(const char *precond) {
    return !strcmp(precond, "amg") || !strcmp(precond, "direct") || !strcmp(precond, "split");
}

/* A weak first choice is only a guess, which Krill corrects as it iterates. It never would as a
 * preconditioner, so once after a set-up it solves with the KSP's b, and keeps what worked. A solve
 * with b = 0 costs next to nothing, and names the choice. */
static PetscErrorCode try_choice(PC pc, krill_petsc_system *system, Vec b) {
    const char *named = krill_petsc_find_option(pc->data, "precond");
    krill_status status = KRILL_SUCCESS;
    krill_report report;
    Vec x = NULL, zero = NULL;
    PetscFunctionBegin;
    if (!system->has_new_choice || system->has_tried ||
        (named && strncasecmp(named, "precond=auto", 12) != 0))
        PetscFunctionReturn(0);
    system->has_new_choice = false;
    PetscCall(VecDuplicate(b, &x));
    PetscCall(VecDuplicate(b, &zero));
    PetscCall(VecSet(x, 0));
    PetscCall(VecSet(zero, 0));
    PetscCall(run(system, zero, x, &report, &status));
    if (status == KRILL_SUCCESS && !is_strong(report.precond) &&
        krill_solver_configure(system->solver, "restart=30") == KRILL_SUCCESS) {
        PetscCall(run(system, b, x, &report, &status));
        (void)krill_solver_configure(system->solver, "restart=1");
        system->has_tried = report.iterations > 0;
        system->has_new_choice = !system->has_tried;
        PetscCall(
            PetscStrncpy(((krill_petsc *)pc->data)->message, report.message, KRILL_MESSAGE_SIZE));
    }
    PetscCall(VecDestroy(&x));
    PetscCall(VecDestroy(&zero));
    PetscFunctionReturn(0);
}

PetscErrorCode krill_petsc_presolve(PC pc, KSP ksp, Vec b, Vec x) {
    krill_petsc *self = pc->data;
    krill_petsc_system *system = &self->systems[ksp->transpose_solve];
    (void)x;
    PetscFunctionBegin;
    PetscCall(krill_petsc_take_role(pc, ksp));
    PetscCall(PCSetUp(pc));
    PetscCall(krill_petsc_prepare(pc, system));
    if (system->failure == PC_NOERROR) {
        /* PETSc 3.18 keeps this from the last solve, unless the operators were set again. */
        if (ksp->reason == KSP_DIVERGED_PC_FAILED) ksp->reason = KSP_CONVERGED_ITERATING;
        if (self->role == KRILL_PETSC_PRECONDITIONER) PetscCall(try_choice(pc, system, b));
    }
    if (!self->is_iterating && self->role == KRILL_PETSC_SOLVER && ksp->ops->solve != solve) {
        self->preonly = ksp->ops->solve;
        ksp->ops->solve = solve;
    }
    PetscFunctionReturn(0);
}

PetscErrorCode krill_petsc_postsolve(PC pc, KSP ksp, Vec b, Vec x) {
    krill_petsc *self = pc->data;
    krill_petsc_system *system = &self->systems[ksp->transpose_solve];
    (void)b, (void)x;
    PetscFunctionBegin;
    if (self->is_iterating && ksp->its > 0) {
        system->last_iterations = ksp->its;
        if (system->first_iterations < 0) system->first_iterations = ksp->its;
    }
    self->is_iterating = false;
    if (ksp->ops->solve == solve) ksp->ops->solve = self->preonly;
    PetscFunctionReturn(0);
}
