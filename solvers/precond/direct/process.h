/* The process in which the direct solver runs. MUMPS has global state, may print or abort, and
 * brings a BLAS, a Fortran runtime and stand-ins for MPI. None of that can reach a caller from
 * there. */
#ifndef KRILL_SOLVERS_PRECOND_DIRECT_PROCESS_H
#define KRILL_SOLVERS_PRECOND_DIRECT_PROCESS_H

#include <krill/status.h>

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* It starts as zero bytes. */
typedef struct krill_process {
    bool is_running;
    pid_t id;
    int socket;
} krill_process;

bool krill_has_direct_solver(bool is_complex);

krill_status krill_start_process(bool is_complex, krill_process *process);

/* If the process has ended, each fails with the cause, and it is no longer running. */
krill_status krill_tell_process(krill_process *process, const void *data, size_t bytes);
krill_status krill_hear_process(krill_process *process, void *data, size_t bytes);

/* Ends one that is running, and waits for that. */
void krill_end_process(krill_process *process);

#endif
