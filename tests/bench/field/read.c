/* Reads the folders that files.py writes. Whether the indices make sense is for Krill to say. */
#include "tests/bench/field/field.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PATH_SIZE = 4096 };

/* The file that was opened last, and what is wrong with it. */
static char path[PATH_SIZE], message[PATH_SIZE + 128];

static bool fail(const char *why) {
    snprintf(message, sizeof message, "%s: %s", path, why);
    return false;
}

static FILE *open_file(const field_source *source, const char *name) {
    if (source->family)
        snprintf(path, sizeof path, "%s/%s-%.0f-%d/%s", source->folder, source->family,
                 source->unknowns, source->seed, name);
    else
        snprintf(path, sizeof path, "%s/%s", source->folder, name);
    FILE *file = fopen(path, "rb");
    if (!file) fail(strerror(errno));
    return file;
}

bool field_is_present(const field_source *source) {
    FILE *file = open_file(source, "system.txt");
    if (!file) return false;
    fclose(file);
    return true;
}

/* The number after `key` in `text`, or 0 if there is none that fits 32 bits. */
static int32_t fact(const char *text, const char *key) {
    const char *found = strstr(text, key);
    const long long value = found ? strtoll(found + strlen(key), NULL, 10) : 0;
    return value > 0 && value < INT32_MAX ? (int32_t)value : 0;
}

static bool read_facts(const field_source *source, model_problem *problem, field_traits *traits) {
    FILE *file = open_file(source, "system.txt");
    if (!file) return false;
    char text[512] = "\n";
    text[1 + fread(text + 1, 1, sizeof text - 2, file)] = '\0';
    fclose(file);
    problem->rows = fact(text, "\nrows=");
    problem->entries = fact(text, "\nentries=");
    problem->block = fact(text, "\nblock=");
    *traits = (field_traits){fact(text, "\nsymmetric=") != 0, fact(text, "\nsingular=") != 0};
    if (problem->rows && problem->entries && problem->block) return true;
    return fail("it needs positive rows, entries and block");
}

/* Null unless the file holds exactly `count` elements. */
static void *read_array(const field_source *source, const char *name, int64_t count, size_t size) {
    FILE *file = open_file(source, name);
    if (!file) return NULL;
    void *array = malloc((size_t)count * size);
    if (!array) {
        fail("out of memory");
    } else if (fread(array, size, (size_t)count, file) != (size_t)count || fgetc(file) != EOF) {
        fail("its length is not the one that system.txt gives");
        free(array);
        array = NULL;
    }
    fclose(file);
    return array;
}

static bool read_arrays(const field_source *source, model_problem *p) {
    p->row_start = read_array(source, "starts.i32", p->rows + 1, sizeof *p->row_start);
    if (!p->row_start) return false;
    p->columns = read_array(source, "columns.i32", p->entries, sizeof *p->columns);
    if (!p->columns) return false;
    p->values = read_array(source, "values.f64", p->entries, sizeof *p->values);
    if (!p->values) return false;
    p->b = read_array(source, "b.f64", p->rows, sizeof *p->b);
    if (!p->b) return false;
    if (p->block == 1) return true;
    p->coordinates =
        read_array(source, "coordinates.f64", 3 * (p->rows / p->block), sizeof *p->coordinates);
    return p->coordinates != NULL;
}

const char *field_read(const field_source *source, model_problem *problem, field_traits *traits) {
    *problem = (model_problem){0};
    if (read_facts(source, problem, traits) && read_arrays(source, problem)) return NULL;
    model_problem_destroy(problem);
    return message;
}
