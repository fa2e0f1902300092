#include "src/file/contents.h"

#include "src/file/failure.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static krill_status out_of_memory(const krill_file *file) {
    return KRILL_FAIL(KRILL_ERROR_MEMORY, "memory ran out with %" PRId64 " entries read",
                      file->value_count);
}

/* Returns an array with room for `needed` items, or null if `items` had to grow and could not. */
static inline void *with_room(void *items, int64_t *room, int64_t needed, size_t item_size) {
    if (needed <= *room) return items;
    const int64_t larger = needed + needed / 2 + 256;
    items = realloc(items, (size_t)larger * item_size);
    if (items) *room = larger;
    return items;
}

static int64_t line_in_run(const krill_line_run *run, int64_t value) {
    return run->first_line + (value - run->first_value);
}

static int64_t line_of(const krill_file *file, krill_file_entry entry) {
    const int64_t value = (int64_t)(entry.source / 2);
    const krill_line_run *run = file->runs + file->run_count - 1;
    while (run->first_value > value) run--;
    return line_in_run(run, value);
}

static krill_status note_line(krill_file *file, int64_t line) {
    const int64_t count = file->run_count;
    if (count > 0 && line_in_run(&file->runs[count - 1], file->value_count) == line)
        return KRILL_SUCCESS;
    krill_line_run *runs = with_room(file->runs, &file->run_room, count + 1, sizeof *runs);
    if (!runs) return out_of_memory(file);
    file->runs = runs;
    runs[file->run_count++] = (krill_line_run){file->value_count, line};
    return KRILL_SUCCESS;
}

static krill_status check_diagonal(krill_symmetry symmetry, krill_file_value value) {
    if (symmetry == KRILL_SKEW_SYMMETRIC && (value.real != 0 || value.imag != 0))
        return KRILL_MALFORMED("a diagonal entry of a skew-symmetric matrix must be 0");
    if (symmetry == KRILL_HERMITIAN && value.imag != 0)
        return KRILL_MALFORMED("a diagonal entry of a Hermitian matrix must be real");
    return KRILL_SUCCESS;
}

krill_status krill_contents_add(krill_file *file, int32_t row, int32_t column,
                                krill_file_value value, int64_t line) {
    if (row == column) KRILL_TRY(check_diagonal(file->symmetry, value));
    KRILL_TRY(note_line(file, line));
    krill_file_entry *entries =
        with_room(file->entries, &file->entry_room, file->entry_count + 2, sizeof *entries);
    if (!entries) return out_of_memory(file);
    file->entries = entries;
    double *values = with_room(file->values, &file->value_room, file->value_count + 1,
                               sizeof *values << file->is_complex);
    if (!values) return out_of_memory(file);
    file->values = values;

    const uint64_t number = (uint64_t)file->value_count++;
    values[number << file->is_complex] = value.real;
    if (file->is_complex) values[2 * number + 1] = value.imag;
    entries[file->entry_count++] = (krill_file_entry){row, column, 2 * number};
    if (file->symmetry != KRILL_GENERAL && row != column)
        entries[file->entry_count++] = (krill_file_entry){column, row, 2 * number + 1};
    return KRILL_SUCCESS;
}

static uint64_t position_of(krill_file_entry entry) {
    return (uint64_t)entry.row << 32 | (uint64_t)entry.column;
}

static bool is_sorted(const krill_file *file) {
    for (int64_t k = 1; k < file->entry_count; k++)
        if (position_of(file->entries[k - 1]) > position_of(file->entries[k])) return false;
    return true;
}

/* A stable counting sort on the bits (position >> shift) & mask, which stay below `buckets`. */
static krill_status sort_by_digit(krill_file *file, int shift, uint64_t mask, int64_t buckets) {
    const int64_t count = file->entry_count;
    int64_t *start = calloc((size_t)buckets + 1, sizeof *start);
    krill_file_entry *from = file->entries, *to = calloc((size_t)count, sizeof *to);
    const bool allocated = start && to;
    if (allocated) {
        for (int64_t k = 0; k < count; k++) start[(position_of(from[k]) >> shift & mask) + 1]++;
        for (int64_t b = 0; b < buckets; b++) start[b + 1] += start[b];
        for (int64_t k = 0; k < count; k++)
            to[start[position_of(from[k]) >> shift & mask]++] = from[k];
        file->entries = to;
        file->entry_room = count;
    }
    free(allocated ? from : to);
    free(start);
    return allocated ? KRILL_SUCCESS : out_of_memory(file);
}

/* One pass, or two where a counter for each index would outweigh the entries. */
static krill_status sort_by_index(krill_file *file, int shift, int64_t size) {
    if (size <= file->entry_count + UINT16_MAX) return sort_by_digit(file, shift, UINT32_MAX, size);
    KRILL_TRY(sort_by_digit(file, shift, UINT16_MAX, UINT16_MAX + 1));
    return sort_by_digit(file, shift + 16, UINT16_MAX, UINT16_MAX + 1);
}

static krill_status sort_entries(krill_file *file) {
    if (is_sorted(file)) return KRILL_SUCCESS;
    /* Most files go column by column, or row by row over one triangle. They need only this. */
    KRILL_TRY(sort_by_index(file, 32, file->rows));
    if (is_sorted(file)) return KRILL_SUCCESS;
    KRILL_TRY(sort_by_index(file, 0, file->cols));
    return sort_by_index(file, 32, file->rows);
}

/* Mirror images share the stored values, so only the stored entries add up. */
static krill_status merge(krill_file *file, krill_file_entry first, krill_file_entry later) {
    const bool mirrored = later.source % 2;
    const int32_t row = (mirrored ? later.column : later.row) + 1;
    const int32_t column = (mirrored ? later.row : later.column) + 1;
    if (first.source % 2 != mirrored)
        return KRILL_MALFORMED("entry (%" PRId32 ", %" PRId32 ") mirrors the one on line %" PRId64
                               "; a file that stores both triangles must be declared general",
                               row, column, line_of(file, first));
    if (mirrored) return KRILL_SUCCESS;
    double *sum = file->values + (first.source / 2 << file->is_complex);
    const double *term = file->values + (later.source / 2 << file->is_complex);
    for (int part = 0; part <= file->is_complex; part++) {
        const bool finite = isfinite(sum[part]) && isfinite(term[part]);
        sum[part] += term[part];
        if (finite && !isfinite(sum[part]))
            return KRILL_MALFORMED("the sum of the duplicates of entry (%" PRId32 ", %" PRId32
                                   ") overflows double precision",
                                   row, column);
    }
    return KRILL_SUCCESS;
}

krill_status krill_contents_assemble(krill_file *file, int64_t *line) {
    KRILL_TRY(sort_entries(file));
    int64_t kept = 0;
    for (int64_t k = 0; k < file->entry_count; k++) {
        const krill_file_entry entry = file->entries[k];
        if (kept == 0 || position_of(file->entries[kept - 1]) != position_of(entry)) {
            file->entries[kept++] = entry;
            continue;
        }
        const krill_status status = merge(file, file->entries[kept - 1], entry);
        if (status != KRILL_SUCCESS) {
            *line = line_of(file, entry);
            return status;
        }
    }
    file->entry_count = kept;
    return KRILL_SUCCESS;
}
