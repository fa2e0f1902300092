/* krill-solve: solves a system from a file or a model problem, through the public interface. */
#include "tools/krill-solve/compare.h"
#include "tools/krill-solve/help.h"
#include "tools/krill-solve/info.h"
#include "tools/krill-solve/load.h"
#include "tools/krill-solve/ranks.h"
#include "tools/krill-solve/replay.h"
#include "tools/krill-solve/solve.h"

#include <signal.h>
#include <stdlib.h>

/* A context parses the same options as a solver, so a mistake shows before a long read. */
static bool check_options(const char *options) {
    krill_context *context = NULL;
    const krill_status status = krill_context_create(&context, options);
    const bool accepted = succeeded(status);
    krill_context_destroy(&context);
    if (status == KRILL_ERROR_NO_GPU) print_message("try backend=cpu; --version lists the GPUs");
    return accepted;
}

static exit_status run_on(const arguments *command, linear_system *system) {
    if (command->info) return print_info(command, system);
    return command->compare ? compare(command, system) : solve(command, system);
}

static exit_status load_and_run(const arguments *command) {
    linear_system system;
    exit_status status = BAD_INPUT;
    if (linear_system_load(command, &system)) status = run_on(command, &system);
    linear_system_free(&system);
    return status;
}

static exit_status run(const arguments *command) {
    if (command->help || command->version) {
        if (command->help)
            print_help();
        else
            print_version();
        return DONE;
    }
    if (!check_options(command->options)) return BAD_INPUT;
    if (!command->replay) return load_and_run(command);
    replay set;
    const exit_status status = replay_open(command, &set) ? load_and_run(&set.command) : BAD_INPUT;
    replay_close(&set);
    return status;
}

/* MPI is started only under its launcher, so that one process needs none of its services. */
static int32_t launched_ranks(void) {
    static const char *const names[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"};
    for (size_t k = 0; k < sizeof names / sizeof *names; k++) {
        const char *size = getenv(names[k]);
        if (size && !is(getenv("KRILL_SOLVE_MPI"), "no")) return (int32_t)strtol(size, NULL, 10);
    }
    return 1;
}

static exit_status lead(int count, char **words) {
    arguments command;
    const exit_status status = arguments_parse(count, words, &command) ? run(&command) : BAD_INPUT;
    const int error = flush_output();
    free(command.options);
    if (error == 0) return status;
    print_message("cannot write to standard output: %s", strerror(error));
    return BAD_INPUT;
}

int main(int count, char **words) {
    /* A limit on file size is then reported like a full disk, and leaves no partial file. */
    signal(SIGXFSZ, SIG_IGN);
    const int32_t launched = launched_ranks();
    return (int)(launched > 1 ? ranks_run(launched, count, words, lead) : lead(count, words));
}
