#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier): for madvise

#include "src/file/list.h"

#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HUGE_PAGE_BYTES = 2 << 20 };

/* With short lines, faulting in small pages takes longer than parsing. The advice covers whole
 * pages around the block: on a part of it, it would split a mapping that realloc wants to move. */
static void prefer_huge_pages(char *block, size_t bytes) {
#ifdef MADV_HUGEPAGE
    const size_t before = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
    (void)madvise(block - before, before + bytes + 1, MADV_HUGEPAGE);
#else
    (void)block, (void)bytes;
#endif
}

krill_status krill_list_reserve(krill_list *list, int64_t room, size_t item_size) {
    if (room <= list->room) return KRILL_SUCCESS;
    size_t bytes = (size_t)room * item_size;
    const bool is_huge = bytes >= HUGE_PAGE_BYTES / 4;
    if (is_huge) bytes += -bytes % HUGE_PAGE_BYTES;
    void *items = is_huge && !list->items ? aligned_alloc(HUGE_PAGE_BYTES, bytes)
                                          : realloc(list->items, bytes);
    if (!items)
        return KRILL_FAIL(KRILL_ERROR_MEMORY, "memory ran out: an array of %zu bytes was needed",
                          bytes);
    if (is_huge) prefer_huge_pages(items, bytes);
    list->items = items;
    list->room = room;
    return KRILL_SUCCESS;
}

void krill_list_free(krill_list *list) {
    free(list->items);
    *list = (krill_list){0};
}
