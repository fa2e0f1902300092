#include "tools/krill-solve/replay.h"

#include "tools/krill-solve/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

#define TITLE "# Krill system, format "
#define FORMAT "1"
#define USUAL_FILES ".mtx _b.mtx _x.mtx"

enum { LONGEST_OPTIONS_FILE = 1 << 14 };

static const char *const suffixes[SET_FILES] = {
    ".mtx",     "_b.mtx",     "_x.mtx",      "_null.mtx",  "_modes.mtx",
    "_xyz.mtx", "_nodes.mtx", "_fields.mtx", "_schur.mtx", ".options"};

/* The parts of an options file. A comment line that is absent is "". */
typedef struct description {
    const char *backend, *precision, *files, *note, *options;
} description;

/* Gzipped or not. */
static bool read_text(const char *path, char text[LONGEST_OPTIONS_FILE + 1]) {
    gzFile stream = gzopen(path, "rb");
    if (!stream) return FAILURE("%s: cannot open: %s", path, strerror(errno));
    const int length = gzread(stream, text, LONGEST_OPTIONS_FILE + 1);
    const int error = errno;
    int code = Z_OK;
    (void)gzerror(stream, &code);
    gzclose(stream);
    if (code != Z_OK)
        return FAILURE("%s: cannot read: %s", path,
                       code == Z_ERRNO ? strerror(error) : "the gzip data is truncated or corrupt");
    if (length > LONGEST_OPTIONS_FILE || memchr(text, '\0', (size_t)length))
        return FAILURE("%s is no options file: it is too long, or not text", path);
    text[length] = '\0';
    return true;
}

/* A member may have been gzipped since it was written. A new set is never, so that comes first. */
static char *path_of_member(const char *prefix, const char *suffix) {
    char *packed = new_text("%s%s.gz", prefix, suffix);
    char *plain = packed ? new_text("%s%s", prefix, suffix) : NULL;
    const bool is_packed = plain && access(plain, F_OK) != 0 && access(packed, F_OK) == 0;
    free(is_packed ? plain : packed);
    return is_packed ? packed : plain;
}

/* Cuts off a line without its trailing blanks, and moves *text to the next word after it. */
static const char *take_line(char **text) {
    char *line = *text, *end = line + strcspn(line, "\r\n");
    *text = end + strspn(end, " \t\r\n");
    while (end > line && isspace((unsigned char)end[-1])) end--;
    *end = '\0';
    return line;
}

/* Points *value at the rest of the line, if that starts with `label`. */
static void match(const char *line, const char *label, const char **value) {
    if (strncmp(line, label, strlen(label)) == 0) *value = line + strlen(label);
}

/* The usual files, and then any of the others in their order. */
static bool lists_known_files(const char *files) {
    const char *rest = NULL;
    match(files, USUAL_FILES, &rest);
    for (int file = SET_NULL_SPACE; rest && file < SET_OPTIONS; file++)
        if (*rest == ' ') match(rest + 1, suffixes[file], &rest);
    return is(rest, "");
}

/* Comments end at the first option, since a quoted value may have a line that starts with #. */
static bool parse(const char *path, char *text, description *found) {
    *found = (description){"", "", "", "", ""};
    const char *format = NULL;
    match(take_line(&text), TITLE, &format);
    if (!format) return FAILURE("%s does not start with '" TITLE FORMAT "'", path);
    if (!is(format, FORMAT))
        return FAILURE("%s has format %s, but Krill %s reads only format " FORMAT, path, format,
                       krill_version());
    while (*text == '#') {
        const char *line = take_line(&text);
        match(line, "# backend: ", &found->backend);
        match(line, "# precision: ", &found->precision);
        match(line, "# files: ", &found->files);
        match(line, "# note: ", &found->note);
    }
    found->options = text;
    if (!is(found->precision, "single") && !is(found->precision, "double"))
        return FAILURE("%s needs the line '# precision: single' or '# precision: double'", path);
    if (!lists_known_files(found->files))
        return FAILURE("%s needs the line '# files: " USUAL_FILES "', which may add _null.mtx, "
                       "_modes.mtx, _xyz.mtx, _nodes.mtx, _fields.mtx and _schur.mtx",
                       path);
    return true;
}

static bool are_accepted(const char *options) {
    krill_context *context = NULL;
    const bool accepted = krill_context_create(&context, options) == KRILL_SUCCESS;
    krill_context_destroy(&context);
    return accepted;
}

/* On their own, so that the message names the file, and an open quote cannot swallow later words.
 */
static bool check_saved_options(const char *path, const char *options) {
    const char *fixed = options_fixed_key(options);
    if (fixed) return FAILURE("%s: the option '%s' does not apply to a set", path, fixed);
    char *on_cpu = new_text("backend=cpu %s", options);
    if (!on_cpu) return false;
    const bool accepted = are_accepted(on_cpu);
    free(on_cpu);
    return accepted || FAILURE("%s: %s", path, krill_message());
}

/* Only the back end that the program ran on gives the same bits. */
static const char *choose_backend(const arguments *given, const char *path, const char *original) {
    if (options_value(given->options, "backend") || options_value(given->options, "device"))
        return "";
    if (is(original, "cpu")) return "backend=cpu";
    if (!is(original, "gpu")) return "";
    if (are_accepted("backend=gpu")) return "backend=gpu";
    print_message("%s: the program ran on a GPU, and there is none to use here", path);
    return "";
}

/* Unless a flag has named another file. */
static void take_member(const description *saved, const replay *set, int file, const char **path) {
    if (!*path && strstr(saved->files, suffixes[file])) *path = set->paths[file];
}

static bool complete_command(const arguments *given, const description *saved, replay *set) {
    arguments *command = &set->command;
    const char *path = set->paths[SET_OPTIONS];
    command->matrix = set->paths[SET_MATRIX];
    command->single = is(saved->precision, "single");
    if (given->info) return true;

    if (!given->rhs) command->rhs = set->paths[SET_RHS];
    if (!given->guess) command->guess = set->paths[SET_GUESS];
    if (!options_value(given->options, "nullspace"))
        take_member(saved, set, SET_NULL_SPACE, &command->null_space);
    if (!given->modes && !given->coordinates) {
        take_member(saved, set, SET_MODES, &command->modes);
        take_member(saved, set, SET_COORDINATES, &command->coordinates);
        command->has_saved_coordinates = true;
    }
    take_member(saved, set, SET_NODES, &command->nodes);
    take_member(saved, set, SET_FIELDS, &command->fields);
    take_member(saved, set, SET_SCHUR, &command->schur);
    if (*saved->note) print_message("%s: %s", path, saved->note);
    command->options = new_text("%s\n%s\n%s\n%s", choose_backend(given, path, saved->backend),
                                saved->options, given->guess ? "guess=x" : "", given->options);
    return command->options != NULL;
}

bool replay_open(const arguments *given, replay *set) {
    *set = (replay){.command = *given};
    set->command.options = NULL;
    set->command.typed_options = given->options;
    for (int file = 0; file < SET_FILES; file++) {
        set->paths[file] = path_of_member(given->replay, suffixes[file]);
        if (!set->paths[file] || !arguments_spare_input(given, set->paths[file])) return false;
    }
    const char *path = set->paths[SET_OPTIONS];
    char text[LONGEST_OPTIONS_FILE + 1];
    description saved;
    return read_text(path, text) && parse(path, text, &saved) &&
           check_saved_options(path, saved.options) && complete_command(given, &saved, set);
}

void replay_close(replay *set) {
    free(set->command.options);
    for (int file = 0; file < SET_FILES; file++) free(set->paths[file]);
}
