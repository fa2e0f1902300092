#include "solvers/system/read_options.h"

#include "kernels/runtime/environment.h"
#include "solvers/system/option_table.h"
#include "src/runtime/error.h"
#include "src/runtime/words.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LIST_SIZE = 480 };

/* Adds an item to a list of `size` bytes. Returns whether it fits. */
static bool add_to_list(char *list, size_t size, const char *separator, const char *item) {
    const size_t used = strlen(list);
    return snprintf(list + used, size - used, "%s%s", used ? separator : "", item) <
           (int)(size - used);
}

/* What follows `prefix` and an underscore at the start of the key, or null. */
static const char *after_prefix(const char *key, const char *prefix) {
    while (*prefix && krill_lower_case(*key) == *prefix) {
        key++;
        prefix++;
    }
    return !*prefix && *key == '_' ? key + 1 : NULL;
}

static const char *without_prefixes(const char *key) {
    for (const char *const *prefix = krill_option_prefixes; *prefix; prefix++) {
        const char *rest = after_prefix(key, *prefix);
        if (rest) return without_prefixes(rest);
    }
    return key;
}

static krill_status find_option(const char *key, const krill_option **found) {
    const char *bare = without_prefixes(key);
    char keys[LIST_SIZE] = "";
    for (*found = krill_option_table; (*found)->about.key; ++*found) {
        const krill_option_description *about = &(*found)->about;
        if (about->help) add_to_list(keys, sizeof keys, ", ", about->key);
        if (!krill_same_word(bare, about->key)) continue;
        if (bare == key || !((*found)->traits & KRILL_OUTERMOST)) return KRILL_SUCCESS;
        return KRILL_FAIL(KRILL_ERROR_OPTION, "a nested solver has no %s of its own", about->key);
    }
    return KRILL_FAIL(KRILL_ERROR_OPTION, "unknown option '%s'; the options are %s", key, keys);
}

static krill_status read_choice(const krill_option *row, const char *word, double *value) {
    char choices[LIST_SIZE] = "";
    for (int32_t c = 0; row->about.choices[c]; c++) {
        *value = c;
        if (krill_same_word(word, row->about.choices[c])) return KRILL_SUCCESS;
        add_to_list(choices, sizeof choices, ", ", row->about.choices[c]);
    }
    return KRILL_FAIL(KRILL_ERROR_OPTION, "unknown value '%s' for %s; the choices are %s", word,
                      row->about.key, choices);
}

static bool is_whole(const krill_option *row) {
    return row->kind == KRILL_COUNT || row->kind == KRILL_SIZE;
}

static krill_status read_value(const krill_option *row, const char *word, double *value) {
    if (row->kind == KRILL_CHOICE) return read_choice(row, word, value);
    const double number = krill_word_to_number(word);
    const int32_t least = row->kind == KRILL_SIZE ? 1 : 0;
    if (!isfinite(number) || number < least || (is_whole(row) && number != floor(number)))
        return KRILL_FAIL(KRILL_ERROR_OPTION,
                          "%s must be a %s number, %" PRId32 " or more, not '%s'", row->about.key,
                          is_whole(row) ? "whole" : "finite", least, word);
    if (row->kind == KRILL_FRACTION && number > 1)
        return KRILL_FAIL(KRILL_ERROR_OPTION, "%s must be from 0 to 1, not '%s'", row->about.key,
                          word);
    if (is_whole(row) && number >= 0x1p63)
        return KRILL_FAIL(KRILL_ERROR_OPTION, "%s is too large: '%s'", row->about.key, word);
    *value = fabs(number); /* -0 would pass for one that is not set */
    return KRILL_SUCCESS;
}

/* One value, or several with slashes between them. */
static krill_status read_list(const krill_option *row, const char *words, krill_by_level *list) {
    *list = (krill_by_level){.count = 0};
    for (; list->count < KRILL_LISTED_LEVELS; words++) {
        char word[KRILL_WORD_SIZE];
        words += snprintf(word, sizeof word, "%.*s", (int)strcspn(words, "/"), words);
        KRILL_TRY(read_value(row, word, &list->values[list->count++]));
        if (!*words) return KRILL_SUCCESS;
    }
    return KRILL_FAIL(KRILL_ERROR_OPTION, "%s lists more than %d values", row->about.key,
                      KRILL_LISTED_LEVELS);
}

static krill_status set_field(const krill_option *row, const char *word, krill_options *options) {
    void *field = (char *)options + row->offset;
    if (row->traits & KRILL_BY_LEVEL) return read_list(row, word, field);
    if (row->kind == KRILL_LABEL)
        return snprintf(field, KRILL_LABEL_SIZE, "%s", word) < KRILL_LABEL_SIZE
                   ? KRILL_SUCCESS
                   : KRILL_FAIL(KRILL_ERROR_OPTION, "%s '%s' is longer than %d characters",
                                row->about.key, word, KRILL_LABEL_SIZE - 1);
    double value = 0;
    KRILL_TRY(read_value(row, word, &value));
    if (row->kind == KRILL_CHOICE)
        *(int32_t *)field = (int32_t)value;
    else if (is_whole(row))
        *(int64_t *)field = (int64_t)value;
    else
        *(double *)field = value;
    return KRILL_SUCCESS;
}

/* Keeps a checked word for a nested solver, in place of an earlier one with that key. */
static krill_status keep_word(const char *key, const char *value, krill_options *options) {
    char words[KRILL_NESTED_SIZE] = "";
    char word[2 * KRILL_WORD_SIZE + 1];
    const size_t key_length = strlen(key) + 1;
    (void)snprintf(word, sizeof word, "%s=%s\n", key, value);
    for (char *c = word; *c; c++) *c = krill_lower_case(*c);
    for (const char *line = options->nested; *line; line = strchr(line, '\n') + 1)
        if (strncmp(line, word, key_length) != 0) strncat(words, line, strcspn(line, "\n") + 1);
    if (!add_to_list(words, sizeof words, "", word))
        return KRILL_FAIL(KRILL_ERROR_OPTION, "the options of nested solvers pass %d characters",
                          KRILL_NESTED_SIZE - 1);
    memcpy(options->nested, words, sizeof words);
    return KRILL_SUCCESS;
}

static krill_status set_option(const char *key, const char *value, bool from_environment,
                               krill_options *options) {
    const krill_option *row = NULL;
    KRILL_TRY(find_option(key, &row));
    if (from_environment && row->traits & KRILL_OF_DATA)
        return KRILL_FAIL(KRILL_ERROR_OPTION,
                          "%s describes the program's data, so only the program may set it",
                          row->about.key);
    if (without_prefixes(key) == key) return set_field(row, value, options);
    krill_options unused;
    KRILL_TRY(set_field(row, value, &unused));
    return keep_word(key, value, options);
}

/* With a prefix, only the words that have it count. */
static krill_status apply_words(const char *text, const char *prefix, krill_options *options) {
    for (krill_setting setting; krill_more_settings(&text);) {
        KRILL_TRY(krill_next_setting(&text, &setting));
        const char *key = prefix ? after_prefix(setting.key, prefix) : setting.key;
        if (key) KRILL_TRY(set_option(key, setting.value, false, options));
    }
    return KRILL_SUCCESS;
}

krill_status krill_read_nested_options(const char *defaults, const krill_options *outer,
                                       const char *prefix, krill_options *nested) {
    KRILL_TRY(apply_words(defaults, NULL, nested));
    return prefix ? apply_words(outer->nested, prefix, nested) : KRILL_SUCCESS;
}

/* Applies the settings for every solver, or else those for solvers called `name`. Those for other
 * names are checked all the same, so that a slip never passes in silence. */
static krill_status apply_environment(const char *text, const char *name, krill_options *options) {
    for (krill_setting setting; krill_more_settings(&text);) {
        KRILL_TRY(krill_next_setting(&text, &setting));
        char *dot = strrchr(setting.key, '.');
        if (dot) *dot = '\0';
        const bool applies = name ? dot && krill_same_word(setting.key, name) : !dot;
        krill_options unused = *options;
        KRILL_TRY(set_option(dot ? dot + 1 : setting.key, setting.value, true,
                             applies ? options : &unused));
    }
    return KRILL_SUCCESS;
}

static krill_status read_options(const char *text, krill_options *given, krill_options *in_force) {
    krill_options program = *given;
    KRILL_TRY(apply_words(text, NULL, &program));
    krill_options overridden = program;
    const char *environment = getenv("KRILL_OPTIONS");
    if (apply_environment(environment, NULL, &overridden) != KRILL_SUCCESS ||
        apply_environment(environment, program.common.name, &overridden) != KRILL_SUCCESS)
        return KRILL_FAIL(KRILL_ERROR_OPTION, "in KRILL_OPTIONS: %s", krill_message());
    *given = program;
    *in_force = overridden;
    return KRILL_SUCCESS;
}

krill_status krill_read_options(const char *text, krill_options *given, krill_options *in_force) {
    /* Reading "1e999" overflows, which the caller may trap. */
    const fenv_t callers = krill_hold_fenv();
    const krill_status status = read_options(text, given, in_force);
    krill_restore_fenv(&callers);
    return status;
}

static void add_value(const krill_option *row, double value, char *words) {
    char word[KRILL_WORD_SIZE];
    if (is_whole(row))
        (void)snprintf(word, sizeof word, "%" PRId64, (int64_t)value);
    else
        krill_number_to_word(value, word);
    if (value >= 0)
        add_to_list(words, 2 * (size_t)KRILL_WORD_SIZE, "/",
                    row->kind == KRILL_CHOICE ? row->about.choices[(int32_t)value] : word);
}

/* Adds nothing for an option that is not set. A name with both kinds of quote was given bare, and
 * reads back so. */
static void add_field(const krill_option *row, const void *field, char *words) {
    if (row->traits & KRILL_BY_LEVEL) {
        const krill_by_level *list = field;
        for (int64_t l = 0; l < list->count; l++) add_value(row, list->values[l], words);
    } else if (row->kind != KRILL_LABEL) {
        add_value(row,
                  row->kind == KRILL_CHOICE ? *(const int32_t *)field
                  : is_whole(row)           ? (double)*(const int64_t *)field
                                            : *(const double *)field,
                  words);
    } else if (*(const char *)field) {
        const char *quote = !strchr(field, '"') ? "\"" : !strchr(field, '\'') ? "'" : "";
        (void)snprintf(words, KRILL_WORD_SIZE, "%s%s%s", quote, (const char *)field, quote);
    }
}

void krill_options_text(const krill_options *options, char *text, size_t size) {
    text[0] = '\0';
    for (const krill_option *row = krill_option_table; row->about.key; row++) {
        char words[2 * KRILL_WORD_SIZE] = "";
        const size_t used = strlen(text);
        add_field(row, (const char *)options + row->offset, words);
        if (words[0]) (void)snprintf(text + used, size - used, "%s=%s\n", row->about.key, words);
    }
    add_to_list(text, size, "", options->nested);
}
