#include "src/io/parts.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

bool krill_find_part(const char *path, int32_t stem, int32_t number, krill_part_name *name) {
    for (int gzipped = 0; gzipped <= 1; gzipped++)
        if (snprintf(name->text, sizeof name->text, "%.*s.%05" PRId32 "%s", (int)stem, path, number,
                     gzipped ? ".gz" : "") < PATH_MAX &&
            access(name->text, F_OK) == 0)
            return true;
    return false;
}

int32_t krill_stem_of_parts(const char *path) {
    const size_t length = strlen(path);
    if (length >= PATH_MAX || strcmp(path, "-") == 0) return -1;
    static const char *const endings[] = {".00000", ".00000.gz"};
    for (size_t k = 0; k < sizeof endings / sizeof *endings; k++) {
        const size_t ending = strlen(endings[k]);
        if (length >= ending && strcmp(path + length - ending, endings[k]) == 0)
            return (int32_t)(length - ending);
    }
    krill_part_name first;
    return access(path, F_OK) != 0 && krill_find_part(path, (int32_t)length, 0, &first)
               ? (int32_t)length
               : -1;
}
