/* The life of a PC of type krill, and the entry point by which PETSc loads the library. */
#include "petsc/apply.h"
#include "petsc/options.h"
#include "petsc/spaces.h"
#include "petsc/system.h"

#include <string.h>

krill_petsc_events krill_petsc_event;

/* What to build depends on the KSP, so the first set-up waits until one has shown itself. */
static PetscErrorCode set_up(PC pc) {
    krill_petsc *self = pc->data;
    PetscFunctionBegin;
    pc->failedreason = PC_NOERROR;
    self->systems[0].is_stale = self->systems[1].is_stale = true;
    if (self->systems[0].solver) PetscCall(krill_petsc_prepare(pc, &self->systems[0]));
    PetscFunctionReturn(0);
}

static PetscErrorCode view(PC pc, PetscViewer viewer) {
    const krill_petsc *self = pc->data;
    PetscBool is_text = PETSC_FALSE;
    PetscFunctionBegin;
    PetscCall(PetscObjectTypeCompare((PetscObject)viewer, PETSCVIEWERASCII, &is_text));
    if (!is_text) PetscFunctionReturn(0);
    PetscCall(PetscViewerASCIIPrintf(viewer, "  Krill %s, %s\n", krill_version(),
                                     self->role == KRILL_PETSC_AUTO     ? "not yet used"
                                     : self->role == KRILL_PETSC_SOLVER ? "as the whole solver"
                                                                        : "as a preconditioner"));
    for (const char *line = self->log; *line; line += strcspn(line, "\n") + 1)
        PetscCall(PetscViewerASCIIPrintf(viewer, "  %.*s\n", (int)strcspn(line, "\n"), line));
    if (self->message[0]) PetscCall(PetscViewerASCIIPrintf(viewer, "  %s\n", self->message));
    PetscFunctionReturn(0);
}

static PetscErrorCode reset(PC pc) {
    krill_petsc *self = pc->data;
    PetscFunctionBegin;
    PetscCall(krill_petsc_forget(&self->systems[0]));
    PetscCall(krill_petsc_forget(&self->systems[1]));
    PetscCall(PetscFree(self->coordinates.values));
    self->coordinates = (krill_petsc_coordinates){.serial = 0};
    self->log[0] = self->message[0] = '\0';
    PetscFunctionReturn(0);
}

static PetscErrorCode destroy(PC pc) {
    PetscFunctionBegin;
    PetscCall(reset(pc));
    PetscCall(PetscObjectComposeFunction((PetscObject)pc, "PCSetCoordinates_C", NULL));
    PetscCall(PetscFree(pc->data));
    PetscFunctionReturn(0);
}

static PetscErrorCode create(PC pc) {
    krill_petsc *self = NULL;
    PetscFunctionBegin;
    PetscCall(PetscLogEventRegister("KrillSetUp", PC_CLASSID, &krill_petsc_event.set_up));
    PetscCall(PetscLogEventRegister("KrillUpdate", PC_CLASSID, &krill_petsc_event.update));
    PetscCall(PetscNew(&self));
    self->systems[1].is_transposed = true;
    self->method = self->hierarchy = "auto";
    pc->data = self;
    pc->ops->setfromoptions = krill_petsc_set_from_options;
    pc->ops->setup = set_up;
    pc->ops->presolve = krill_petsc_presolve;
    pc->ops->postsolve = krill_petsc_postsolve;
    pc->ops->apply = krill_petsc_apply;
    pc->ops->applytranspose = krill_petsc_apply_transpose;
    pc->ops->view = view;
    pc->ops->reset = reset;
    pc->ops->destroy = destroy;
    PetscCall(PetscObjectComposeFunction((PetscObject)pc, "PCSetCoordinates_C",
                                         krill_petsc_set_coordinates));
    PetscFunctionReturn(0);
}

/* PETSc calls the function that is named after the library. */
KRILL_API PetscErrorCode PetscDLLibraryRegister_krill_petsc(void);
PetscErrorCode PetscDLLibraryRegister_krill_petsc(void) {
    PetscInt major = 0, minor = 0;
    PetscFunctionBegin;
    PetscCall(PetscGetVersionNumber(&major, &minor, NULL, NULL));
    PetscCheck(major == PETSC_VERSION_MAJOR && minor == PETSC_VERSION_MINOR, PETSC_COMM_SELF,
               PETSC_ERR_LIB,
               "this plug-in was built for PETSc %d.%d, and the program has %" PetscInt_FMT
               ".%" PetscInt_FMT ": build Krill with the program's PETSc",
               PETSC_VERSION_MAJOR, PETSC_VERSION_MINOR, major, minor);
    PetscCall(PCRegister("krill", create));
    PetscFunctionReturn(0);
}
