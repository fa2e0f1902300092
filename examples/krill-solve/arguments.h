/* The command line of krill-solve. */
#ifndef KRILL_SOLVE_ARGUMENTS_H
#define KRILL_SOLVE_ARGUMENTS_H

#include <stdbool.h>

typedef struct arguments {
    const char *matrix, *rhs, *guess, *output; /* null if not given */
    char *options;                             /* for the library; the caller frees it */
    bool json, info, help, version;
} arguments;

/* Prints why and returns false if the words are no valid command, or one that would lose data. */
bool arguments_parse(int count, char **words, arguments *parsed);

/* Whether --rhs names a file. */
bool arguments_have_rhs_file(const arguments *parsed);

void arguments_print_help(void);

#endif
