/* The set of files that krill_solver_write makes, as the command that solves it. */
#ifndef KRILL_TOOLS_KRILL_SOLVE_REPLAY_H
#define KRILL_TOOLS_KRILL_SOLVE_REPLAY_H

#include "tools/krill-solve/arguments.h"

enum {
    SET_MATRIX,
    SET_RHS,
    SET_GUESS,
    SET_NULL_SPACE,
    SET_MODES,
    SET_COORDINATES,
    SET_NODES,
    SET_FIELDS,
    SET_SCHUR,
    SET_OPTIONS,
    SET_FILES
};

typedef struct replay {
    arguments command; /* the one given, with the set's files and options where it has none */
    char *paths[SET_FILES];
} replay;

/* Reads the options file, and prints its notes. Prints why and returns false if it cannot, or if an
 * output names a file of the set. Call replay_close either way. */
bool replay_open(const arguments *given, replay *set);
void replay_close(replay *set);

#endif
