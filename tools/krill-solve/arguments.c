#include "tools/krill-solve/arguments.h"

#include "tools/krill-solve/text.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#define AT(member) offsetof(arguments, member)
const flag flags[] = {
    {"--rhs", "FILE", AT(rhs),
     "b; or 'ones'; or 'own', for the one in a Harwell-Boeing or PETSc MATRIX. By default A*ones, "
     "or a model problem's own"},
    {"--guess", "FILE", AT(guess), "The starting guess, or 'own'; by default zero"},
    {"--column", "K", AT(column_word), "Which of several right-hand sides and guesses, from 1"},
    {"--coordinates", "FILE", AT(coordinates), "For elasticity, a line of x y [z] for each node"},
    {"--near-null", "FILE", AT(modes), "Or up to 8 near-null vectors, with a column for each"},
    {"--nodes", "FILE", AT(nodes),
     "The node and the direction of each row, from 1, if fixed unknowns are left out"},
    {"--null-space", "FILE", AT(null_space), "The null vectors, with a column for each"},
    {"--fields", "FILE", AT(fields),
     "The field of each row, from 1; or the rows in each field, as in 300,100"},
    {"--schur", "FILE", AT(schur), "A matrix that stands for the last field's Schur complement"},
    {"--mirror", NULL, AT(mirror),
     "MATRIX has only the upper half of a symmetric matrix, as PETSc saves SBAIJ"},
    {"-o", "FILE", AT(output), "Write x as a Matrix Market array"},
    {"--history", "FILE", AT(history), "Write the residual of each iteration as CSV"},
    {"--info", NULL, AT(info), "Describe and draw the matrix, and solve nothing"},
    {"--compare", NULL, AT(compare),
     "Time the sensible methods and preconditioners, and print the fastest"},
    {"--replay", "PREFIX", AT(replay),
     "Solve what krill_solver_write saved, with its b, guess, options and precision; flags and "
     "options override those"},
    {"--json", NULL, AT(json), "Print the result as one JSON object"},
    {"--quiet", NULL, AT(quiet), "Show no progress and no plot on a terminal"},
    {"--help", NULL, AT(help), "Print this text"},
    {"--version", NULL, AT(version), "Print the version, the back ends and the GPUs"},
    {NULL, NULL, 0, NULL}};

enum { FLAG_COUNT = sizeof flags / sizeof *flags - 1 };

/* What getopt_long returns for a word that is no flag, and for the first flag of the table. */
enum { PLAIN_WORD = 1, FIRST_FLAG = 256 };

static const char *const fixed_keys[] = {"base", "stored"};

bool is_dash(const char *path) {
    return is(path, "-");
}

bool is_own(const char *path) {
    return is(path, "own");
}

const char *arguments_rhs_file(const arguments *parsed) {
    return is(parsed->rhs, "ones") || is_own(parsed->rhs) ? NULL : parsed->rhs;
}

const char *arguments_guess_file(const arguments *parsed) {
    return is_own(parsed->guess) ? NULL : parsed->guess;
}

static const flag *flag_of(int code) {
    if (code >= FIRST_FLAG) return &flags[code - FIRST_FLAG];
    const flag *f = flags;
    while (!is(f->name, code == 'o' ? "-o" : "--help")) f++;
    return f;
}

/* Takes what getopt_long has found. `word` is the last that it has passed. */
static bool take_flag(arguments *parsed, int code, const char *word) {
    if (code == '?' && optopt >= FIRST_FLAG)
        return FAILURE("%s takes no value", flag_of(optopt)->name);
    if (code == '?')
        return FAILURE("unknown flag %s; --help lists them\n" USAGE,
                       optopt ? (char[]){'-', (char)optopt, '\0'} : word);
    const flag *f = flag_of(code == ':' ? optopt : code);
    void *member = (char *)parsed + f->offset;
    if (!f->value) return *(bool *)member = true;
    const char **value = member;
    if (*value) return FAILURE("%s is given twice", f->name);
    /* getopt_long would take a following flag for the value, and leave the = of -o=FILE in it. */
    const bool is_apart = optarg == word;
    *value = code == ':' || (is_apart && strncmp(word, "--", 2) == 0)
                 ? ""
                 : optarg + (code == 'o' && !is_apart && *optarg == '=');
    return **value || FAILURE("%s needs a %s", f->name, is(f->value, "K") ? "number" : "file name");
}

/* A file's name may contain = too, as in runs/dt=0.1/a.mtx. */
static bool is_matrix(const arguments *parsed, const char *word) {
    const size_t key_length = strcspn(word, "=");
    return !parsed->matrix && !parsed->replay &&
           (!word[key_length] || memchr(word, '/', key_length) || access(word, F_OK) == 0);
}

/* `word` is followed by the rest of the command line. Blanks may part a key from its =. */
static bool take_word(arguments *parsed, char *const *word, FILE *options) {
    if (is_matrix(parsed, *word)) {
        parsed->matrix = *word;
        return true;
    }
    if (**word && ftell(options) == 0 && !strchr(*word, '=') && !(word[1] && *word[1] == '='))
        return FAILURE("unexpected '%s': give one matrix or --replay, and b with --rhs", *word);
    fprintf(options, "%s ", *word);
    return true;
}

static bool take_words(arguments *parsed, int count, char **words, FILE *options) {
    struct option known[FLAG_COUNT + 1] = {{0}}, *next = known;
    for (int k = 0; k < FLAG_COUNT; k++)
        if (flags[k].name[1] == '-')
            *next++ =
                (struct option){flags[k].name + 2, flags[k].value ? required_argument : no_argument,
                                NULL, FIRST_FLAG + k};
    /* The - keeps the words in order, even under POSIXLY_CORRECT. The : leaves messages to us. */
    for (int code = 0; (code = getopt_long(count, words, "-:ho:", known, NULL)) != -1;)
        if (!(code == PLAIN_WORD ? take_word(parsed, &words[optind - 1], options)
                                 : take_flag(parsed, code, words[optind - 1])))
            return false;
    for (; optind < count; optind++)
        if (!take_word(parsed, &words[optind], options)) return false;
    return true;
}

/* The key must come before an = outside quotes. */
const char *options_value(const char *options, const char *key) {
    const char *value = NULL;
    static const char blanks[] = " \t\r\n";
    const size_t length = strlen(key);
    char quote = '\0';
    for (const char *at = options; at && *at; at++) {
        if (*at == quote)
            quote = '\0';
        else if (!quote && (*at == '"' || *at == '\''))
            quote = *at;
        const bool starts_word = at == options || at[-1] == ',' || isspace((unsigned char)at[-1]);
        if (!quote && starts_word && strncasecmp(at, key, length) == 0 &&
            at[length + strspn(at + length, blanks)] == '=')
            value = strchr(at, '=') + 1;
    }
    return value;
}

bool is_key_set(const arguments *parsed, const char *key) {
    const char *typed = parsed->typed_options ? parsed->typed_options : parsed->options;
    return options_value(typed, key) || options_value(getenv("KRILL_OPTIONS"), key);
}

bool is_fixed_key(const char *key) {
    return is(key, fixed_keys[0]) || is(key, fixed_keys[1]);
}

const char *options_fixed_key(const char *options) {
    if (options_value(options, fixed_keys[0])) return fixed_keys[0];
    return options_value(options, fixed_keys[1]) ? fixed_keys[1] : NULL;
}

/* Whether writing to `output` would replace the file `other`. Either may be null. */
static bool overwrites(const char *output, const char *other) {
    struct stat target, file;
    if (!output || !other || is_dash(output) || stat(output, &target) != 0 ||
        (is_dash(other) ? fstat(STDIN_FILENO, &file) : stat(other, &file)) != 0)
        return false;
    return S_ISREG(file.st_mode) && file.st_dev == target.st_dev && file.st_ino == target.st_ino;
}

/* Whether two outputs, which need not exist yet, have one name in one folder. */
static bool have_one_place(const char *a, const char *b) {
    char *copies[] = {strdup(a), strdup(b), strdup(a), strdup(b)};
    struct stat first, second;
    const bool same = copies[0] && copies[1] && copies[2] && copies[3] &&
                      is(basename(copies[0]), basename(copies[1])) &&
                      stat(dirname(copies[2]), &first) == 0 &&
                      stat(dirname(copies[3]), &second) == 0 && first.st_dev == second.st_dev &&
                      first.st_ino == second.st_ino;
    for (size_t k = 0; k < sizeof copies / sizeof *copies; k++) free(copies[k]);
    return same;
}

/* The length of NAME in hypre's NAME.00000 or NAME.00000.gz, or of the whole of any other path. */
static int stem_of(const char *path) {
    const size_t whole = strlen(path);
    const size_t end = whole - (whole > 3 && is(path + whole - 3, ".gz") ? 3 : 0);
    const bool is_part =
        end > 6 && path[end - 6] == '.' && strspn(path + end - 5, "0123456789") == 5;
    return (int)(is_part ? end - 6 : whole);
}

/* The input's other parts are read with it. */
static bool overwrites_part(const char *output, const char *input) {
    if (!output || !input || !output[stem_of(output)]) return false;
    const char *ending = input + stem_of(input);
    if (*ending ? strncmp(ending, ".00000", 6) != 0 : access(input, F_OK) == 0) return false;
    char *part = new_text("%.*s%s", stem_of(input), input, output + stem_of(output));
    const bool is_part = !part || overwrites(output, part);
    free(part);
    return is_part;
}

static bool spares(const char *name, const char *output, const char *input) {
    return (!overwrites(output, input) && !overwrites_part(output, input)) ||
           FAILURE("%s %s would overwrite an input", name, output);
}

bool arguments_spare_input(const arguments *parsed, const char *input) {
    return spares("-o", parsed->output, input) && spares("--history", parsed->history, input);
}

static bool check_inputs(const arguments *parsed) {
    const char *const inputs[] = {parsed->matrix,
                                  arguments_rhs_file(parsed),
                                  arguments_guess_file(parsed),
                                  parsed->null_space,
                                  parsed->modes,
                                  parsed->coordinates,
                                  parsed->nodes,
                                  parsed->fields,
                                  parsed->schur};
    int dashes = 0;
    for (size_t k = 0; k < sizeof inputs / sizeof *inputs; k++) {
        dashes += is_dash(inputs[k]);
        if (!arguments_spare_input(parsed, inputs[k])) return false;
    }
    if (parsed->modes && parsed->coordinates)
        return FAILURE("give --coordinates or --near-null, not both");
    return dashes <= 1 || FAILURE("only one file can come from standard input");
}

/* A mistyped folder should not come to light only after a long solve. */
static bool check_output_folder(const char *path) {
    char *copy = strdup(path);
    const int error = copy && access(dirname(copy), W_OK) != 0 ? errno : 0;
    free(copy);
    return error == 0 ||
           FAILURE("%s: cannot create a file in its folder: %s", path, strerror(error));
}

static bool check_output(const arguments *parsed, const char *name, const char *path) {
    if (!path) return true;
    if (is_dash(path))
        return !parsed->json || FAILURE("%s - and --json both need standard output", name);
    struct stat file;
    if (stat(path, &file) != 0) return check_output_folder(path);
    return !S_ISDIR(file.st_mode) || FAILURE("%s %s names a folder", name, path);
}

static bool check_outputs(const arguments *parsed) {
    const char *x = parsed->output, *history = parsed->history;
    if (x && history &&
        (have_one_place(x, history) || (!is_dash(history) && overwrites(x, history))))
        return FAILURE("-o and --history name the same file");
    return check_output(parsed, "-o", x) && check_output(parsed, "--history", history) &&
           check_inputs(parsed);
}

static bool read_column(arguments *parsed) {
    if (!parsed->column_word) return true;
    char *end = NULL;
    parsed->column = strtoll(parsed->column_word, &end, 10);
    if (*end || parsed->column < 1)
        return FAILURE("--column must be a whole number from 1, not '%s'", parsed->column_word);
    return arguments_rhs_file(parsed) || is_own(parsed->rhs) || parsed->guess ||
           FAILURE("--column needs a file to choose from, with --rhs or --guess");
}

static bool check_combination(const arguments *parsed) {
    if (!parsed->matrix && !parsed->replay) return FAILURE("no matrix is given\n" USAGE);
    if (parsed->matrix && parsed->replay)
        return FAILURE("unexpected '%s': --replay brings its own matrix", parsed->matrix);
    const char *fixed = options_fixed_key(parsed->options);
    if (fixed) return FAILURE("the option '%s' does not apply: a file's format fixes it", fixed);
    const bool writes = parsed->output || parsed->history;
    if (parsed->info && (parsed->rhs || parsed->guess || writes || parsed->compare))
        return FAILURE("--info solves nothing, so it takes no --rhs, --guess, -o, --history or "
                       "--compare");
    if (parsed->compare && writes)
        return FAILURE("--compare makes many solves, so it takes no -o or --history");
    if (parsed->compare && is_key_set(parsed, "method") && is_key_set(parsed, "precond"))
        return FAILURE("with both method and precond set, --compare has nothing to compare");
    return check_outputs(parsed);
}

bool arguments_parse(int count, char **words, arguments *parsed) {
    *parsed = (arguments){0};
    size_t length = 0;
    FILE *options = open_memstream(&parsed->options, &length);
    if (!options) return FAILURE("out of memory");
    const bool taken = take_words(parsed, count, words, options);
    if (fclose(options) != 0) return FAILURE("out of memory");
    return taken &&
           (parsed->help || parsed->version || (check_combination(parsed) && read_column(parsed)));
}
