/* Running out of memory while files are read and written. */
#include "tests/safety/shortage.h"
#include "tests/support/trial.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

/* zlib is a shared library, whose own calls of malloc are not wrapped. */
/* NOLINTBEGIN(bugprone-reserved-identifier): the names are the linker's */
gzFile __real_gzdopen(int descriptor, const char *mode);
gzFile __wrap_gzdopen(int descriptor, const char *mode);
gzFile __wrap_gzdopen(int descriptor, const char *mode) {
    return is_refused() ? NULL : __real_gzdopen(descriptor, mode);
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* Each holds [2 -1; -1 3], and sends the reader another way. */
static const char *const samples[] = {
    "%%MatrixMarket matrix coordinate real general\n2 2 4\n1 1 2\n1 2 -1\n2 1 -1\n2 2 3\n",
    "%%MatrixMarket matrix coordinate real symmetric\n2 2 4\n2 2 1\n2 1 -1\n1 1 2\n2 2 2\n",
    "%%MatrixMarket matrix array real general\n2 2\n2\n-1\n-1\n3\n",
    "A title                                                                 key\n"
    "             4             1             1             1             1\n"
    "RSA                        2             2             3             0\n"
    "(3I2)           (3I2)           (3F5.1)             (2F5.1)\n"
    "F                          1             0\n"
    " 1 3 4\n 1 2 2\n  2.0 -1.0  3.0\n  1.0  2.0\n",
    "0 0 0 0\n0 0 2.0\n0 1 -1.0\n1 1 1 1\n1 1 3.0\n1 0 -1.0\n"};

/* The same as PETSc saves it in single precision, with a right-hand side. */
static const uint32_t petsc_sample[] = {1211216,    2,          2,       4, 2,          2,
                                        0,          1,          0,       1, 0x40000000, 0xbf800000,
                                        0xbf800000, 0x40400000, 1211214, 2, 0,          0};

static void write_text(const char *path, const char *content) {
    FILE *file = fopen(path, "w");
    if (!file || fputs(content, file) < 0 || fclose(file) != 0) tap_bail("cannot write %s", path);
}

static void write_petsc_sample(const char *path) {
    FILE *file = fopen(path, "w");
    for (int k = 0; file && k < 4 * COUNT(petsc_sample); k++)
        fputc((int)(petsc_sample[k / 4] >> 8 * (3 - k % 4) & 0xff), file);
    if (!file || fclose(file) != 0) tap_bail("cannot write %s", path);
}

static bool holds_the_sample(const krill_file *file) {
    double elements[4] = {0};
    return krill_file_get_dense(file, KRILL_ARRAY(elements, 4)) == KRILL_SUCCESS &&
           distance(4, load(KRILL_ARRAY(elements, 4)), VECTOR(2, -1, -1, 3)) == 0;
}

/* Removes every file of the folder, and returns how many there were. */
static int empty_the_folder(void) {
    DIR *folder = opendir(".");
    if (!folder) tap_bail("cannot list the folder");
    int count = 0;
    for (const struct dirent *item = readdir(folder); item; item = readdir(folder))
        count += unlink(item->d_name) == 0;
    closedir(folder);
    return count;
}

/* One that was left open would move this on. */
static int first_free_descriptor(void) {
    const int descriptor = dup(STDOUT_FILENO);
    close(descriptor);
    return descriptor;
}

static void failed_read_gives_null(const setting *s) {
    (void)s;
    const int descriptor = first_free_descriptor();
    for (int sample = 0; sample <= COUNT(samples) + 1; sample++) {
        const bool is_table = sample > COUNT(samples);
        if (sample == COUNT(samples))
            write_petsc_sample("a");
        else
            write_text("a", is_table ? "2 -1\n-1 3\n" : samples[sample]);
        for (begin_sweep(text("reading sample %d", sample)); next_shortage();) {
            krill_file *file = NULL;
            const krill_status status =
                STARVED((is_table ? krill_file_open_table : krill_file_open)(&file, "a"));
            EXPECT(status == KRILL_SUCCESS ? holds_the_sample(file) : !file);
            krill_file_close(&file);
            EXPECT(first_free_descriptor() == descriptor);
        }
    }
    empty_the_folder();
}

static void failed_write_leaves_the_old_file(const setting *s) {
    (void)s;
    const int descriptor = first_free_descriptor();
    const double identity[] = {1, 0, 0, 1};
    for (begin_sweep("writing"); next_shortage();) {
        write_text("a.gz", samples[0]);
        const krill_status status =
            STARVED(krill_file_write_dense("a.gz", 2, 2, KRILL_ARRAY(identity, 4)));
        krill_file *file = NULL;
        EXPECT_SUCCESS(krill_file_open(&file, "a.gz"));
        EXPECT(holds_the_sample(file) == (status != KRILL_SUCCESS));
        krill_file_close(&file);
        EXPECT(empty_the_folder() == 1 && first_free_descriptor() == descriptor);
    }
}

static void failed_dump_leaves_no_files(const setting *s) {
    const int descriptor = first_free_descriptor();
    const krill_array b = store(HOST, s->type, 6, VECTOR(1, 2, 3, 4, 5, 6));
    const krill_array section = {b.data, b.type, 1, {3}, {2 * b.stride[0]}};
    for (begin_sweep("writing a system"); next_shortage();) {
        trial *t = set_up(s, small_symmetric(), NULL);
        const krill_status status =
            STARVED(krill_solver_write(t->solver, "system", section, section));
        EXPECT((empty_the_folder() > 0) == (status == KRILL_SUCCESS));
        EXPECT(first_free_descriptor() == descriptor);
        EXPECT(converges(t));
    }
}

int main(void) {
    static const test tests[] = {
        TEST(failed_read_gives_null, ONE_SETTING),
        TEST(failed_write_leaves_the_old_file, ONE_SETTING),
        TEST(failed_dump_leaves_no_files, ONE_SETTING),
    };
    char folder[] = "file_faults.XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0) tap_bail("cannot make a folder");
    const int status = run_starved_tests(tests, COUNT(tests));
    if (chdir("..") != 0 || rmdir(folder) != 0) tap_note("%s is left behind", folder);
    return status;
}
