/* The command line of krill-solve. */
#ifndef KRILL_SOLVE_ARGUMENTS_H
#define KRILL_SOLVE_ARGUMENTS_H

#include <stdbool.h>

typedef struct arguments {
    const char *matrix, *rhs, *guess, *output, *replay; /* null if not given */
    char *options; /* the key=value words; the caller frees them */
    bool json, info, help, version;

    /* Only a replay sets these. */
    const char *null_space;
    bool single;
} arguments;

/* Prints why and returns false if the words are no valid command, or one that would lose data. */
bool arguments_parse(int count, char **words, arguments *parsed);

/* Whether --rhs names a file. */
bool arguments_have_rhs_file(const arguments *parsed);

/* Prints why and returns false if -o names this file, which may be null. */
bool arguments_spare_input(const arguments *parsed, const char *input);

/* Whether an options string sets `key`. */
bool options_have_key(const char *options, const char *key);

/* A key in an options string that a matrix file leaves no choice about, or null. */
const char *options_fixed_key(const char *options);

void arguments_print_help(void);

#endif
