/* Between the back end and the set-ups that run on the host. */
#ifndef KRILL_SOLVERS_PRECOND_HOST_FETCH_H
#define KRILL_SOLVERS_PRECOND_HOST_FETCH_H

#include "solvers/precond/host/host_matrix.h"
#include "solvers/precond/preconditioner.h"

/* A copy between the host's memory and the back end's, which is complete when it returns. */
krill_status krill_copy_with_host(krill_context *context, void *to, const void *from, size_t bytes,
                                  bool to_back_end);

/* Gives `data` itself on a CPU, and else a copy that is borrowed on the host. */
krill_status krill_view_on_host(krill_context *context, const void *data, size_t bytes,
                                const void **view);

/* An assembly's pattern, with zeros of that width for its values. */
krill_status krill_fetch_host_pattern(krill_arena *arena, krill_context *context,
                                      const krill_csr *pattern, int32_t width,
                                      krill_host_matrix *a);

/* The subject's matrix, without the columns that belong to other ranks. */
krill_status krill_fetch_host_matrix(krill_arena *arena, const krill_subject *subject,
                                     krill_host_matrix *a);

#endif
