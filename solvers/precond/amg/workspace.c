/* The largest block of a hierarchy, which serves in turn for things that are never needed together.
 *
 * The finest level's Galerkin product fills all of it. Those of coarser levels, the cycle on the
 * finest, and a solver that looks at its values, need only its front. So the rest can hold numbers
 * of the coarser levels, which a set-up computes after that product. */
#include "solvers/precond/amg/hierarchy.h"
#include "src/runtime/error.h"
#include "src/runtime/scratch.h"

/* The first place is left for krill_scratch_vector. */
static void place_finest_vectors(krill_hierarchy *hierarchy) {
    krill_level *finest = hierarchy->levels;
    const size_t pitch = krill_vector_bytes(hierarchy, finest);
    for (size_t v = 0; v < KRILL_LEVEL_VECTORS; v++)
        *krill_vector_of_level(finest, v) = (char *)hierarchy->workspace.data + (v + 1) * pitch;
}

void *krill_scratch_vector(const krill_hierarchy *hierarchy) {
    return hierarchy->workspace.data;
}

static krill_status grow(krill_hierarchy *hierarchy, size_t bytes) {
    krill_hierarchy_workspace *workspace = &hierarchy->workspace;
    if (workspace->unused_end == workspace->bytes)
        krill_pool_free(hierarchy->context->pool, workspace->data, KRILL_BLOCK_KEPT);
    if (bytes < workspace->bytes) bytes = workspace->bytes;
    workspace->unused_end = workspace->bytes = bytes;
    workspace->data = krill_keep(hierarchy->context, 1, bytes);
    if (!workspace->data) return KRILL_ERROR_MEMORY;
    place_finest_vectors(hierarchy);
    return KRILL_SUCCESS;
}

/* The matrix's values in full precision, or the finest level's vectors and one more. */
static size_t least_front(const krill_hierarchy *hierarchy) {
    const krill_level *finest = hierarchy->levels;
    const size_t vectors = (1 + KRILL_LEVEL_VECTORS) * krill_vector_bytes(hierarchy, finest);
    const size_t values =
        krill_room_for(finest->matrix.pattern.entries, (size_t)krill_type_size(hierarchy->type));
    return values > vectors ? values : vectors;
}

krill_status krill_reserve_workspace(krill_hierarchy *hierarchy, const krill_level *level,
                                     size_t bytes) {
    krill_hierarchy_workspace *workspace = &hierarchy->workspace;
    if (level == hierarchy->levels)
        workspace->front = least_front(hierarchy);
    else if (bytes > workspace->front)
        workspace->front = bytes;
    if (bytes < workspace->front) bytes = workspace->front;
    return bytes <= workspace->unused_end ? KRILL_SUCCESS : grow(hierarchy, bytes);
}

void *krill_keep_numbers(krill_hierarchy *hierarchy, const krill_level *level, int64_t count,
                         size_t size) {
    krill_hierarchy_workspace *workspace = &hierarchy->workspace;
    const size_t bytes = krill_room_for(count, size);
    if (level == hierarchy->levels || hierarchy->context->backend->debug ||
        workspace->front + bytes > workspace->unused_end)
        return krill_keep(hierarchy->context, count, size);
    workspace->unused_end -= bytes;
    return (char *)workspace->data + workspace->unused_end;
}
