/* The command line of krill-solve. */
#ifndef KRILL_TOOLS_KRILL_SOLVE_ARGUMENTS_H
#define KRILL_TOOLS_KRILL_SOLVE_ARGUMENTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define USAGE                                                                                      \
    "usage: krill-solve MATRIX [--rhs FILE] [--guess FILE] [-o FILE] [--json]\n"                   \
    "                   [--info | --compare] [other flags] [key=value ...]\n"                      \
    "       krill-solve --replay PREFIX [the same flags] [key=value ...]"

typedef struct arguments {
    const char *matrix, *rhs, *guess, *output, *history, *replay, *column_word; /* or null */
    int64_t column; /* from 1; 0 if not given */
    char *options;  /* the key=value words; the caller frees them */
    const char *null_space, *modes, *coordinates, *nodes, *fields, *schur; /* or null */
    bool json, info, compare, mirror, quiet, help, version;

    /* Only a replay sets these. */
    bool has_saved_coordinates; /* which have a column for each node */
    const char *typed_options;  /* those of the command line alone */
    bool single;
} arguments;

typedef struct flag {
    const char *name;
    const char *value; /* what follows it, or null for a switch */
    size_t offset;     /* of its text or its bool in `arguments` */
    const char *help;
} flag;

/* Ended by one with no name. */
extern const flag flags[];

/* Prints why and returns false if the words are no valid command, or one that would lose data. */
bool arguments_parse(int count, char **words, arguments *parsed);

/* Whether a path, which may be null, stands for a standard stream, or for the matrix's own file. */
bool is_dash(const char *path);
bool is_own(const char *path);

/* The file that --rhs or --guess names, or null if it names none. */
const char *arguments_rhs_file(const arguments *parsed);
const char *arguments_guess_file(const arguments *parsed);

/* Prints why and returns false if an output names this file, which may be null. */
bool arguments_spare_input(const arguments *parsed, const char *input);

/* What follows the last `key=` in an options string, which may be null; or null. */
const char *options_value(const char *options, const char *key);

/* Whether the command line or KRILL_OPTIONS sets `key`. */
bool is_key_set(const arguments *parsed, const char *key);

/* Whether a matrix file leaves no choice about a key; and such a key in an options string, or null.
 */
bool is_fixed_key(const char *key);
const char *options_fixed_key(const char *options);

#endif
