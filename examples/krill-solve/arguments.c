#include "examples/krill-solve/arguments.h"

#include "examples/krill-solve/text.h"

#include <ctype.h>
#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#define USAGE                                                                                      \
    "usage: krill-solve MATRIX [--rhs FILE] [--guess FILE] [-o FILE] [--json] [--info]\n"          \
    "                   [key=value ...]\n"                                                         \
    "       krill-solve --replay PREFIX [the same flags] [key=value ...]"

void arguments_print_help(void) {
    puts(USAGE "\n\n"
               "Solves the sparse linear system Ax = b.\n\n"
               "MATRIX is a Matrix Market file, gzipped or not, or a model problem: poisson7:M,\n"
               "diffusion7:M, diffusion27:M, block3:M, convection7:M or cloud:M on M^3 cells, or\n"
               "powerlaw:N. The file - is standard input or output.\n\n"
               "  --replay PREFIX\n"
               "                solve what krill_solver_write saved, with its b, guess, options\n"
               "                and precision; flags and key=value words override those\n"
               "  --rhs FILE    b, or 'ones'; by default A*ones, or a model problem's own\n"
               "  --guess FILE  the starting guess; by default zero\n"
               "  -o FILE       write x as a Matrix Market array\n"
               "  --json        print the result as one JSON object\n"
               "  --info        describe the matrix, and solve nothing\n"
               "  --help        print this text\n"
               "  --version     print the version\n"
               "  key=value     an option of the library, as in: method=cg precond=jacobi\n"
               "                rtol=1e-10 maxit=500 backend=gpu log=iterations\n\n"
               "Exit status: 0 converged, 1 not converged, 2 bad input or usage.");
}

bool arguments_have_rhs_file(const arguments *parsed) {
    return parsed->rhs && strcmp(parsed->rhs, "ones") != 0;
}

static bool *switch_named(arguments *parsed, const char *word) {
    if (strcmp(word, "--json") == 0) return &parsed->json;
    if (strcmp(word, "--info") == 0) return &parsed->info;
    if (strcmp(word, "--version") == 0) return &parsed->version;
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 ? &parsed->help : NULL;
}

/* Takes the flag at words[*at], and its file, which follows it after = or as the next word. */
static bool take_flag(arguments *parsed, int count, char **words, int *at) {
    const char *word = words[*at];
    bool *on = switch_named(parsed, word);
    if (on) return *on = true;
    const struct {
        const char *name, **file;
    } flags[] = {{"--rhs", &parsed->rhs},
                 {"--guess", &parsed->guess},
                 {"-o", &parsed->output},
                 {"--replay", &parsed->replay}};
    const size_t length = strcspn(word, "=");
    for (size_t k = 0; k < sizeof flags / sizeof *flags; k++) {
        const char *name = flags[k].name;
        if (strlen(name) != length || strncmp(word, name, length) != 0) continue;
        if (*flags[k].file) return FAILURE("%s is given twice", name);
        const char *file = "";
        if (word[length] == '=')
            file = word + length + 1;
        else if (*at + 1 < count && strncmp(words[*at + 1], "--", 2) != 0)
            file = words[++*at];
        *flags[k].file = file;
        return *file || FAILURE("%s needs a file name", name);
    }
    return FAILURE("unknown flag %s\n" USAGE, word);
}

/* A file's name may contain = too, as in runs/dt=0.1/a.mtx. */
static bool is_matrix(const arguments *parsed, const char *word) {
    const size_t key_length = strcspn(word, "=");
    return !parsed->matrix && !parsed->replay &&
           (!word[key_length] || memchr(word, '/', key_length) || access(word, F_OK) == 0);
}

static bool take_words(arguments *parsed, int count, char **words, FILE *options) {
    bool flags_ended = false, has_options = false;
    for (int at = 1; at < count; at++) {
        const char *word = words[at];
        if (!flags_ended && strcmp(word, "--") == 0) {
            flags_ended = true;
        } else if (!flags_ended && word[0] == '-' && word[1]) {
            if (!take_flag(parsed, count, words, &at)) return false;
        } else if (is_matrix(parsed, word)) {
            parsed->matrix = word;
        } else {
            const bool before_equals = at + 1 < count && words[at + 1][0] == '=';
            if (*word && !has_options && !before_equals && !strchr(word, '='))
                return FAILURE("unexpected '%s': give one matrix or --replay, and b with --rhs",
                               word);
            has_options = true;
            fprintf(options, "%s ", word);
        }
    }
    return true;
}

/* The key must come before an = outside quotes. */
bool options_have_key(const char *options, const char *key) {
    static const char blanks[] = " \t\r\n";
    const size_t length = strlen(key);
    char quote = '\0';
    for (const char *at = options; *at; at++) {
        if (*at == quote)
            quote = '\0';
        else if (!quote && (*at == '"' || *at == '\''))
            quote = *at;
        const bool starts_word = at == options || at[-1] == ',' || isspace((unsigned char)at[-1]);
        if (!quote && starts_word && strncasecmp(at, key, length) == 0 &&
            at[length + strspn(at + length, blanks)] == '=')
            return true;
    }
    return false;
}

const char *options_fixed_key(const char *options) {
    if (options_have_key(options, "base")) return "base";
    return options_have_key(options, "stored") ? "stored" : NULL;
}

static bool is_dash(const char *path) {
    return path && strcmp(path, "-") == 0;
}

static bool is_same_file(const char *input, const struct stat *output) {
    struct stat file;
    if (!input || (is_dash(input) ? fstat(STDIN_FILENO, &file) : stat(input, &file)) != 0)
        return false;
    return S_ISREG(file.st_mode) && file.st_dev == output->st_dev && file.st_ino == output->st_ino;
}

bool arguments_spare_input(const arguments *parsed, const char *input) {
    const char *path = parsed->output;
    struct stat file;
    if (!path || is_dash(path) || stat(path, &file) != 0) return true;
    return !is_same_file(input, &file) || FAILURE("-o %s would overwrite an input", path);
}

/* A mistyped folder should not come to light only after a long solve. */
static bool check_output_folder(const char *path) {
    char *copy = strdup(path);
    const int error = copy && access(dirname(copy), W_OK) != 0 ? errno : 0;
    free(copy);
    return error == 0 ||
           FAILURE("%s: cannot create a file in its folder: %s", path, strerror(error));
}

static bool check_output(const arguments *parsed) {
    const char *path = parsed->output;
    if (is_dash(path)) return !parsed->json || FAILURE("-o - and --json both need standard output");
    struct stat file;
    if (stat(path, &file) != 0) return check_output_folder(path);
    if (S_ISDIR(file.st_mode)) return FAILURE("-o %s names a folder", path);
    return arguments_spare_input(parsed, parsed->matrix) &&
           arguments_spare_input(parsed, parsed->guess) &&
           (!arguments_have_rhs_file(parsed) || arguments_spare_input(parsed, parsed->rhs));
}

static bool check_combination(const arguments *parsed) {
    if (!parsed->matrix && !parsed->replay) return FAILURE("no matrix is given\n" USAGE);
    if (parsed->matrix && parsed->replay)
        return FAILURE("unexpected '%s': --replay brings its own matrix", parsed->matrix);
    if (is_dash(parsed->matrix) + is_dash(parsed->rhs) + is_dash(parsed->guess) > 1)
        return FAILURE("only one file can come from standard input");
    const char *fixed = options_fixed_key(parsed->options);
    if (fixed) return FAILURE("the option '%s' does not apply: a file's format fixes it", fixed);
    if (parsed->info && (parsed->rhs || parsed->guess || parsed->output))
        return FAILURE("--info solves nothing, so it takes no --rhs, --guess or -o");
    return !parsed->output || check_output(parsed);
}

bool arguments_parse(int count, char **words, arguments *parsed) {
    *parsed = (arguments){0};
    size_t length = 0;
    FILE *options = open_memstream(&parsed->options, &length);
    if (!options) return FAILURE("out of memory");
    const bool taken = take_words(parsed, count, words, options);
    if (fclose(options) != 0) return FAILURE("out of memory");
    return taken && (parsed->help || parsed->version || check_combination(parsed));
}
