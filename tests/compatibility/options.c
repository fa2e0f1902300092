/* Every option key, with every choice or else a sample value. The library must have just these. */
#include "expect.h"

#include <string.h>

static const struct {
    const char *key, *values;
} known[] = {
    {"backend", "auto cpu gpu"},
    {"method", "auto cg bicgstab gmres minres"},
    {"precond", "auto none jacobi ilu ilut amg direct split callback solver"},
    {"rtol", "1d-8"},
    {"atol", "1e-30"},
    {"maxit", "100"},
    {"minit", "1"},
    {"dxtol", "1e-3"},
    {"require", "both either"},
    {"divtol", "1e5"},
    {"norm", "2 1 max"},
    {"relative_to", "b r0"},
    {"test", "scaled plain"},
    {"reuse", "auto keep refresh rebuild"},
    {"recycle", "0 8"},
    {"restart", "10"},
    {"modified", "0.5"},
    {"fill", "2.5"},
    {"drop", "1e-3"},
    {"ordering", "auto amf nd"},
    {"factor_memory", "0 2000"},
    {"trisolve", "auto levels flags"},
    {"hierarchy", "auto single double"},
    {"coarsening", "auto smoothed energy plain lines"},
    {"threshold", "0.1/0.05"},
    {"smoother", "chebyshev jacobi"},
    {"degree", "2/4"},
    {"cycle", "v w"},
    {"coarsest", "50"},
    {"coarse", "direct smoother solver"},
    {"split", "auto additive multiplicative schur saddle cpr"},
    {"schur", "auto diagonal explicit lsc augmented"},
    {"fields", "1/1/2"},
    {"block", "1"},
    {"nullspace", "none constant"},
    {"stored", "full upper lower"},
    {"guess", "x zero"},
    {"base", "0 1"},
    {"name", "'Pressure'"},
    {"log", "none summary iterations calls"},
    {"device", "0"},
    {"gpu_aware", "auto yes no"},
    {"transport", "mpi nccl"},
    {"shared_b", "parts whole"},
    {"check", "auto always never"},
    {"debug", "off on"},
};
enum { KNOWN = sizeof known / sizeof *known, TEXT = 128 };

/* A last word overrides the back end, which this machine may lack. */
static void accepts(const char *key, const char *choices) {
    char value[TEXT];
    for (int used = 0; sscanf(choices, "%99s%n", value, &used) == 1; choices += used) {
        char text[2 * TEXT];
        snprintf(text, sizeof text, "%s=%s backend=cpu", key, value);
        krill_context *context = NULL;
        CALL(krill_context_create(&context, text));
        CALL(krill_context_destroy(&context));
    }
}

static bool is_known(const krill_option_description *option) {
    char choices[TEXT] = "";
    for (const char *const *choice = option->choices; choice && *choice; choice++) {
        const size_t used = strlen(choices);
        snprintf(choices + used, TEXT - used, "%s%s", used ? " " : "", *choice);
    }
    for (int k = 0; k < KNOWN; k++)
        if (strcmp(known[k].key, option->key) == 0 &&
            (!option->choices || strcmp(known[k].values, choices) == 0))
            return true;
    fprintf(stderr, "new or changed: %s %s\n", option->key, choices);
    return false;
}

int main(void) {
    for (int k = 0; k < KNOWN; k++) accepts(known[k].key, known[k].values);
    int32_t count = 0;
    for (; krill_option_describe(count); count++) EXPECT(is_known(krill_option_describe(count)));
    EXPECT(count == KNOWN);

    char text[TEXT];
    EXPECT(krill_device_describe(INT32_MAX, text, TEXT) == KRILL_ERROR_NO_GPU);
    EXPECT(*krill_message() && strchr(krill_version(), '.'));
    return 0;
}
