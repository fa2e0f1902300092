#include "petsc/options.h"

#include <petscksp.h>

#include <stdio.h>
#include <string.h>
#include <strings.h>

#define FLAG "pc_krill_"

static const char *const role_names[] = {"auto", "preconditioner", "solver"};

const char *krill_petsc_find_option(const krill_petsc *self, const char *key) {
    const size_t length = strlen(key);
    for (const char *at = self->options; (at = strchr(at, '\n')); at++)
        if (strncasecmp(at + 1, key, length) == 0 && at[1 + length] == '=') return at + 1;
    return NULL;
}

static bool is_settled_by_matrix(const char *key) {
    return strcasecmp(key, "base") == 0 || strcasecmp(key, "stored") == 0;
}

/* A value with a blank or a comma is quoted, so that it cannot pass for more options. */
static PetscErrorCode add_option(PC pc, const char *key, const char *value) {
    krill_petsc *self = pc->data;
    MPI_Comm comm = krill_petsc_comm(pc);
    PetscFunctionBegin;
    PetscCheck(!is_settled_by_matrix(key), comm, PETSC_ERR_ARG_WRONG,
               "-" FLAG "%s does not apply: PETSc's matrix settles it", key);
    PetscCheck(*value && !strpbrk(value, "\"\n"), comm, PETSC_ERR_ARG_WRONG,
               "-" FLAG "%s needs a value, on one line and with no double quote", key);
    const char *quote = strpbrk(value, " \t,'") ? "\"" : "";
    const size_t used = strlen(self->options), room = sizeof self->options / 2 - used;
    const int added = snprintf(self->options + used, room, "\n%s=%s%s%s", key, quote, value, quote);
    PetscCheck((size_t)added < room, comm, PETSC_ERR_ARG_SIZ,
               "the -" FLAG " options are longer than %zu characters together",
               sizeof self->options / 2);
    PetscFunctionReturn(0);
}

/* Keys may have prefixes to any depth, so they are found in the database, not asked for. */
static PetscErrorCode take_flags(PC pc, char *words) {
    PetscObject object = (PetscObject)pc;
    char start[PETSC_MAX_OPTION_NAME], value[KRILL_PETSC_TEXT_SIZE];
    PetscFunctionBegin;
    PetscCall(PetscSNPrintf(start, sizeof start, "-%s" FLAG, object->prefix ? object->prefix : ""));
    const size_t length = strlen(start);
    char *rest = NULL;
    for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        if (strncasecmp(word, start, length) != 0 || strcasecmp(word + length, "role") == 0)
            continue;
        PetscBool is_set = PETSC_FALSE;
        PetscCall(PetscOptionsGetString(object->options, NULL, word, value, sizeof value, &is_set));
        if (is_set) PetscCall(add_option(pc, word + length, value));
    }
    PetscFunctionReturn(0);
}

static PetscErrorCode list_for_help(krill_petsc_items PetscOptionsObject) {
    char flag[64], value[KRILL_PETSC_TEXT_SIZE];
    PetscFunctionBegin;
    for (int32_t k = 0; krill_option_describe(k); k++) {
        const krill_option_description *option = krill_option_describe(k);
        if (is_settled_by_matrix(option->key)) continue;
        PetscCall(PetscSNPrintf(flag, sizeof flag, "-" FLAG "%s", option->key));
        PetscCall(PetscOptionsString(flag, option->help, "Krill",
                                     option->by_default ? option->by_default : "", value,
                                     sizeof value, NULL));
    }
    PetscFunctionReturn(0);
}

/* A context has the same parser as a solver, so a mistake shows before any matrix is assembled. */
static PetscErrorCode check_options(PC pc) {
    const krill_petsc *self = pc->data;
    char text[KRILL_PETSC_TEXT_SIZE];
    krill_context *context = NULL;
    PetscFunctionBegin;
    PetscCall(PetscSNPrintf(text, sizeof text, "backend=cpu%s log=none", self->options));
    const krill_status status = krill_context_create(&context, text);
    PetscCheck(status != KRILL_ERROR_OPTION, krill_petsc_comm(pc), PETSC_ERR_ARG_WRONG, "Krill: %s",
               krill_message());
    (void)krill_context_destroy(&context);
    PetscFunctionReturn(0);
}

PetscErrorCode krill_petsc_set_from_options(PC pc, krill_petsc_items PetscOptionsObject) {
    krill_petsc *self = pc->data;
    PetscInt role = self->wanted;
    char *words = NULL, earlier[KRILL_PETSC_TEXT_SIZE];
    PetscFunctionBegin;
    PetscOptionsHeadBegin(PetscOptionsObject, "Krill options");
    PetscCall(PetscOptionsEList(
        "-" FLAG "role", "Whether to precondition or to solve; auto solves under preonly", "Krill",
        role_names, PETSC_STATIC_ARRAY_LENGTH(role_names), role_names[role], &role, NULL));
    self->wanted = (krill_petsc_role)role;
    PetscCall(list_for_help(PetscOptionsObject));
    PetscCall(PetscStrncpy(earlier, self->options, sizeof earlier));
    self->options[0] = '\0';
    PetscCall(PetscOptionsGetAll(((PetscObject)pc)->options, &words));
    const PetscErrorCode error = take_flags(pc, words);
    PetscCall(PetscFree(words));
    PetscCall(error);
    self->has_new_flags = true;
    self->usage += strcmp(earlier, self->options) != 0;
    if (self->options[0]) PetscCall(check_options(pc));
    PetscOptionsHeadEnd();
    PetscFunctionReturn(0);
}

/* KSPSetFromOptions passes over these under preonly. Later calls of the program override them. */
static PetscErrorCode read_ksp_flags(KSP ksp) {
    PetscObject object = (PetscObject)ksp;
    PetscReal rtol = 0, atol = 0, divtol = 0;
    PetscInt maxit = 0;
    PetscFunctionBegin;
    PetscCall(KSPGetTolerances(ksp, &rtol, &atol, &divtol, &maxit));
    PetscCall(PetscOptionsGetReal(object->options, object->prefix, "-ksp_rtol", &rtol, NULL));
    PetscCall(PetscOptionsGetReal(object->options, object->prefix, "-ksp_atol", &atol, NULL));
    PetscCall(PetscOptionsGetInt(object->options, object->prefix, "-ksp_max_it", &maxit, NULL));
    PetscCall(KSPSetTolerances(ksp, rtol, atol, divtol, maxit));
    PetscFunctionReturn(0);
}

static PetscErrorCode take_tolerances(krill_petsc *self, KSP ksp) {
    static const char *const keys[] = {"rtol", "atol", "maxit"};
    PetscReal rtol = 0, atol = 0;
    PetscInt maxit = 0;
    PetscFunctionBegin;
    if (self->has_new_flags) PetscCall(read_ksp_flags(ksp));
    self->has_new_flags = false;
    PetscCall(KSPGetTolerances(ksp, &rtol, &atol, NULL, &maxit));
    const double values[] = {rtol, atol, PetscMin((double)maxit, INT32_MAX)};
    size_t used = 0;
    self->tolerances[0] = '\0';
    for (size_t k = 0; k < PETSC_STATIC_ARRAY_LENGTH(keys); k++)
        if (!krill_petsc_find_option(self, keys[k]))
            used += (size_t)snprintf(self->tolerances + used, sizeof self->tolerances - used,
                                     " %s=%.17g", keys[k], values[k]);
    /* The program may have a locale with a decimal comma. */
    for (char *comma = self->tolerances; (comma = strchr(comma, ','));) *comma = '.';
    PetscFunctionReturn(0);
}

static bool is_among(const char *type, const char *const *types) {
    while (*types && strcmp(*types, type) != 0) types++;
    return *types != NULL;
}

/* Left to itself, Krill makes a symmetric preconditioner for a matrix that suits CG. For an
 * indefinite one it must be told. Its cycle in single precision is not exactly linear, which is
 * harmless only to a method that updates x and its residual with the same vectors. Any other would
 * report a residual that x does not have. */
static void suit_method(krill_petsc *self, const char *type) {
    static const char *const like_minres[] = {"minres", "symmlq", NULL};
    static const char *const flexible[] = {"cg", "fcg", "fgmres", "gcr", "richardson", NULL};
    const char *method = is_among(type, like_minres) ? "minres" : "auto";
    const char *hierarchy = is_among(type, flexible) ? "auto" : "double";
    self->usage += strcmp(method, self->method) != 0 || strcmp(hierarchy, self->hierarchy) != 0;
    self->method = method;
    self->hierarchy = hierarchy;
}

PetscErrorCode krill_petsc_take_role(PC pc, KSP ksp) {
    static const char *const single_steps[] = {"preonly", "none", NULL};
    krill_petsc *self = pc->data;
    KSPType type = "preonly";
    PetscFunctionBegin;
    if (ksp) PetscCall(KSPGetType(ksp, &type));
    self->is_iterating = !is_among(type, single_steps);
    const krill_petsc_role natural =
        self->is_iterating ? KRILL_PETSC_PRECONDITIONER : KRILL_PETSC_SOLVER;
    const krill_petsc_role role = self->wanted == KRILL_PETSC_AUTO ? natural : self->wanted;
    self->usage += role != self->role;
    self->role = role;
    if (role == KRILL_PETSC_PRECONDITIONER) {
        suit_method(self, type);
        self->tolerances[0] = '\0';
    }
    if (ksp && !self->is_iterating && self->role == KRILL_PETSC_SOLVER)
        PetscCall(take_tolerances(self, ksp));
    PetscFunctionReturn(0);
}

PetscErrorCode krill_petsc_setup_options(const krill_petsc *self, PetscInt block,
                                         char text[KRILL_PETSC_TEXT_SIZE]) {
    char of_block[32] = "", of_role[128] = "";
    PetscFunctionBegin;
    if (block > 1 && !krill_petsc_find_option(self, "fields"))
        PetscCall(PetscSNPrintf(of_block, sizeof of_block, " block=%" PetscInt_FMT, block));
    /* Krill's own method then only tries the choice, which must serve in few iterations. */
    if (self->role == KRILL_PETSC_PRECONDITIONER)
        PetscCall(PetscSNPrintf(of_role, sizeof of_role,
                                " method=%s hierarchy=%s reuse=refresh recycle=0 restart=1 "
                                "rtol=1e-6 maxit=100",
                                self->method, self->hierarchy));
    PetscCall(PetscSNPrintf(text, KRILL_PETSC_TEXT_SIZE, "log=summary%s%s%s", of_block, of_role,
                            self->options));
    PetscFunctionReturn(0);
}
