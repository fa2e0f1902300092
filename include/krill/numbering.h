/* Local numbering across the ranks of a communicator, as a code has it.
 *
 * Each call follows krill_solver_set_communicator, and tells later set-ups how to read the matrix's
 * indices. It lasts until another of them, or a new communicator. Every rank makes the same one,
 * with a count of 0 if it has nothing to list, but none waits for the others. The arrays are of
 * int32 or int64, and are copied. A set-up checks what they hold, and fails on every rank if that
 * is wrong.
 *
 * Ranks count from 0. Rows and ghosts count as the matrix's indices do: from its base, and in
 * blocks if it is stored in blocks. An array of starts has count + 1 elements, and begins with 0
 * or 1. */
#ifndef KRILL_NUMBERING_H
#define KRILL_NUMBERING_H

#include <krill/solver.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Each rank has its own rows, whose columns count its own unknowns and then its ghosts. The k-th of
 * `count` neighbours is ranks[k]. It is sent the k-th stretch of `send_rows`, and what it sends
 * fills the k-th stretch of `ghosts`, in that order. `ghosts` names each ghost once, or is
 * krill_no_array() if they follow each other in order. A neighbour may be the rank itself. One that
 * comes several times counts as once, with its stretches joined. */
KRILL_API krill_status krill_solver_set_neighbours(krill_solver *solver, int64_t count,
                                                   krill_array ranks, krill_array send_start,
                                                   krill_array send_rows, krill_array receive_start,
                                                   krill_array ghosts);

/* Each rank has a square matrix from its own elements, and the system is the sum of those. The k-th
 * stretch of `rows` lists those that it shares with ranks[k], which lists them in the same order.
 * The rows of b are summed too, unless the option shared_b is `whole`. x is whole on every rank. */
KRILL_API krill_status krill_solver_set_shared_rows(krill_solver *solver, int64_t count,
                                                    krill_array ranks, krill_array start,
                                                    krill_array rows);

/* The same, where rows are shared if they have the same global number, even on one rank. The
 * numbers may be any, in any order and with gaps. */
KRILL_API krill_status krill_solver_set_global_numbers(krill_solver *solver, int64_t rows,
                                                       krill_array numbers);

#ifdef __cplusplus
}
#endif

#endif
