#include "tools/krill-solve/info.h"

#include "tools/krill-solve/facts.h"

/* A character is about twice as high as it is wide. */
enum { PICTURE_HEIGHT = 20, PICTURE_WIDTH = 40 };

record describe_matrix(const arguments *command, const linear_system *system) {
    const bool is_taken = is_dash(command->output) || is_dash(command->history);
    record out = {.stream = is_taken ? stderr : stdout, .json = command->json};
    if (command->info) out.key_width = (int)sizeof "strictly_dominant_rows" + 1;
    record_text(&out, "matrix", command->matrix);
    record_count(&out, "rows", system->rows);
    record_count(&out, "cols", system->cols);
    record_count(&out, "entries", system->entries);
    record_flag(&out, "complex", linear_system_is_complex(system));
    if (command->replay) record_text(&out, "precision", command->single ? "single" : "double");
    return out;
}

static void print_border(int64_t width) {
    putchar('+');
    for (int64_t j = 0; j < width; j++) putchar('-');
    puts("+");
}

/* Each character stands for a block, and is darker the nearer that comes to the fullest one. */
static void print_picture(const linear_system *a) {
    static const char shades[] = " .:*#";
    const int64_t darkest = sizeof shades - 2;
    const int64_t height = a->rows < PICTURE_HEIGHT ? a->rows : PICTURE_HEIGHT;
    const int64_t width = a->cols < PICTURE_WIDTH ? a->cols : PICTURE_WIDTH;
    int64_t counts[PICTURE_HEIGHT][PICTURE_WIDTH] = {{0}}, fullest = 1;
    for (int64_t k = 0; k < a->entries; k++) {
        const int64_t count = ++counts[(a->row_indices[k] - 1) * height / a->rows]
                                      [(a->columns[k] - 1) * width / a->cols];
        if (count > fullest) fullest = count;
    }
    putchar('\n');
    print_border(width);
    for (int64_t i = 0; i < height; i++) {
        putchar('|');
        for (int64_t j = 0; j < width; j++)
            putchar(shades[(counts[i][j] * darkest + fullest - 1) / fullest]);
        puts("|");
    }
    print_border(width);
}

exit_status print_info(const arguments *command, linear_system *system) {
    if (!linear_system_list_rows(system)) return BAD_INPUT;
    const matrix_facts facts = facts_of(system);
    record out = describe_matrix(command, system);
    record_text(&out, "symmetry", facts.symmetry);
    if (system->rows == system->cols) record_number(&out, "asymmetry", facts.asymmetry, 3);
    record_count(&out, "dominant_rows", facts.dominant_rows);
    record_count(&out, "strictly_dominant_rows", facts.strictly_dominant_rows);
    record_count(&out, "missing_diagonals", facts.missing_diagonals);
    if (facts.missing_diagonals > 0)
        record_count(&out, "first_missing_diagonal", facts.first_missing_diagonal);
    record_count(&out, "zero_diagonals", facts.zero_diagonals);
    record_count(&out, "negative_diagonals", facts.negative_diagonals);
    record_count(&out, "empty_rows", facts.empty_rows);
    record_count(&out, "shortest_row", facts.shortest_row);
    record_number(&out, "mean_row",
                  system->rows > 0 ? (double)system->entries / (double)system->rows : 0, 4);
    record_count(&out, "longest_row", facts.longest_row);
    record_count(&out, "bandwidth", facts.bandwidth);
    record_count(&out, "non_finite", facts.non_finite);
    if (system->file_rhs_count > 0) record_count(&out, "right_hand_sides", system->file_rhs_count);
    record_number(&out, "frobenius", facts.frobenius, 15);
    record_end(&out);
    if (!command->json && system->entries > 0) print_picture(system);
    flush_output();
    return DONE;
}
