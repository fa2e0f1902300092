/* A level's memory, and its numeric set-up on patterns that are known. A refresh repeats only that.
 */
#include "solvers/precond/amg/distributed.h"
#include "src/matrix/inspect.h"
#include "src/runtime/error.h"

/* The most entries of a row that one GPU thread may be left with. */
enum { MOST_ENTRIES_FOR_A_THREAD = 256 };

static const krill_block_shape SINGLE_ENTRIES = {1, 1};

static size_t cycle_size(const krill_hierarchy *hierarchy) {
    return (size_t)krill_type_size(hierarchy->cycle_type);
}

static krill_stored stored(const krill_hierarchy *hierarchy, void *data) {
    return (krill_stored){data, krill_is_single(hierarchy->cycle_type)};
}

/* The ghosts of a level with no halo stay zero. */
static krill_status keep_vectors(const krill_hierarchy *hierarchy, const krill_level *level,
                                 int32_t count, void **const *vectors) {
    krill_context *context = hierarchy->context;
    const krill_csr *pattern = &level->matrix.pattern;
    const size_t size = cycle_size(hierarchy);
    const size_t pitch = krill_vector_bytes(hierarchy, level);
    char *room = krill_keep(context, count, pitch);
    if (!room) return KRILL_ERROR_MEMORY;
    for (int32_t v = 0; v < count; v++, room += pitch) {
        *vectors[v] = room;
        context->backend->runtime.zero(context->backend, room + (size_t)pattern->rows * size,
                                       (size_t)(pattern->cols - pattern->rows) * size);
    }
    return KRILL_SUCCESS;
}

krill_status krill_keep_scales(const krill_hierarchy *hierarchy, krill_level *level) {
    krill_scaled *matrix = &level->matrix;
    matrix->in = matrix->out = stored(hierarchy, NULL);
    if (hierarchy->follows_columns) {
        level->transposed = krill_keep(hierarchy->context, matrix->pattern.entries,
                                       (size_t)krill_type_size(hierarchy->type));
        if (!level->transposed) return KRILL_ERROR_MEMORY;
    }
    return keep_vectors(hierarchy, level, 2, (void **[]){&matrix->in.data, &matrix->out.data});
}

/* Only a level that smooths blocks needs the last of them. */
static krill_status keep_cycle_vectors(const krill_hierarchy *hierarchy, krill_level *level) {
    void **vectors[KRILL_LEVEL_VECTORS];
    for (size_t v = 0; v < KRILL_LEVEL_VECTORS; v++) vectors[v] = krill_vector_of_level(level, v);
    return keep_vectors(hierarchy, level, KRILL_LEVEL_VECTORS - !krill_smooths_blocks(level),
                        vectors);
}

static krill_level_map map_of(const krill_csr *pattern, krill_block_shape shape, void *values) {
    return (krill_level_map){
        .packed = {.layout = KRILL_BY_ROWS, .values = values},
        .pattern = *pattern,
        .shape = shape,
        .team_bits = krill_team_bits(pattern->rows, pattern->entries * shape.height * shape.width)};
}

/* For a map of single entries. No row of R in blocks is dense, since no node draws on a dense one.
 */
static krill_status allow_for_long_rows(const krill_hierarchy *hierarchy, krill_level_map *map) {
    krill_context *context = hierarchy->context;
    const krill_csr *pattern = &map->pattern;
    int64_t longest = 0;
    if (!krill_is_blocked(map->shape)) KRILL_TRY(krill_longest_row(context, pattern, &longest));
    if (longest <= MOST_ENTRIES_FOR_A_THREAD << map->team_bits) return KRILL_SUCCESS;
    map->csrmv_scratch = krill_keep(context, 1,
                                    context->backend->csrmv[hierarchy->cycle_type].scratch_bytes(
                                        pattern->rows, pattern->entries));
    return map->csrmv_scratch ? KRILL_SUCCESS : KRILL_ERROR_MEMORY;
}

/* The finest level shares the solver's layout, unless that leaves ghosts out, but none of its
 * values, those of the panels included. */
static krill_status allocate_finest(krill_hierarchy *hierarchy, const krill_subject *subject) {
    krill_context *context = hierarchy->context;
    const krill_csr *pattern = &subject->assembly->pattern;
    hierarchy->finest = *subject->matrix;
    hierarchy->finest.type = hierarchy->cycle_type;
    hierarchy->finest.in_use = (krill_packed){.values = NULL};
    hierarchy->finest.early = (krill_early_packing){NULL, 0};
    hierarchy->finest.panels.count = 0;
    if (pattern->cols == pattern->rows) return KRILL_SUCCESS;
    return krill_choose_layout(context, subject->assembly, hierarchy->cycle_type,
                               &hierarchy->finest);
}

static krill_status allocate_coarse(krill_hierarchy *hierarchy, krill_level *level) {
    const krill_csr *pattern = &level->matrix.pattern;
    const int32_t block = level->matrix.nodes.block;
    void *values = krill_keep_numbers(hierarchy, level, pattern->entries, cycle_size(hierarchy));
    if (!values) return KRILL_ERROR_MEMORY;
    level->map = map_of(pattern, SINGLE_ENTRIES, values);
    KRILL_TRY(allow_for_long_rows(hierarchy, &level->map));
    if (level->corners.row_start.data && !level->map.csrmv_scratch)
        level->map = map_of(&level->corners, (krill_block_shape){block, block}, values);
    return KRILL_SUCCESS;
}

static krill_status allocate_coarsening(krill_hierarchy *hierarchy, krill_level *level) {
    krill_context *context = hierarchy->context;
    krill_transfer_operators *down = &level->down;
    krill_level *coarse = level + 1;
    const size_t size = (size_t)krill_type_size(hierarchy->type);
    const int32_t width = down->width;
    const size_t p_room = krill_room_for(down->p.own.entries * width, cycle_size(hierarchy));
    const size_t both = p_room + krill_room_for(down->r.entries * width, cycle_size(hierarchy));
    const size_t r_room = krill_room_for(down->r.entries * width, size);
    const int64_t most =
        down->ap.all.entries > down->p.all.entries ? down->ap.all.entries : down->p.all.entries;
    down->p_place = krill_room_for(most * width, size);

    /* What the patterns have left idle would otherwise set the peak. */
    if (level == hierarchy->levels) krill_pool_trim(context->pool);
    KRILL_TRY(krill_reserve_workspace(
        hierarchy, level, down->p_place + krill_room_for(down->p.all.entries * width, size)));
    char *room = down->r_values =
        krill_keep_numbers(hierarchy, level, 1, both > r_room ? both : r_room);
    if (!room) return KRILL_ERROR_MEMORY;
    down->prolongation = map_of(&down->p.own, (krill_block_shape){1, width}, room);
    down->restriction = map_of(&down->r, (krill_block_shape){width, 1}, room + p_room);
    KRILL_TRY(allow_for_long_rows(hierarchy, &down->restriction));
    coarse->matrix.values = down->values =
        krill_keep_numbers(hierarchy, level, coarse->matrix.pattern.entries, size);
    coarse->mass = krill_keep(context, coarse->matrix.pattern.cols, sizeof *coarse->mass);
    if (!down->values || !coarse->mass) return KRILL_ERROR_MEMORY;
    KRILL_TRY(krill_keep_scales(hierarchy, coarse));
    return down->gathers ? krill_reserve_gather(context, &down->partition, cycle_size(hierarchy))
                         : KRILL_SUCCESS;
}

krill_status krill_allocate_level(krill_hierarchy *hierarchy, int32_t l,
                                  const krill_subject *subject) {
    krill_level *level = &hierarchy->levels[l];
    const bool is_last = l == hierarchy->count - 1;
    level->numbers = krill_keep(hierarchy->context, 1, sizeof *level->numbers);
    if (!level->numbers) return KRILL_ERROR_MEMORY;
    const bool multiplies = !is_last || hierarchy->coarse->multiplies;
    if (multiplies) KRILL_TRY(krill_keep_node_factors(hierarchy, level));
    if (l > 0) level->bundle_place = krill_end_of_bundles(hierarchy, level - 1);
    if (l > 0 || krill_has_zero_ghosts(level)) KRILL_TRY(keep_cycle_vectors(hierarchy, level));
    KRILL_TRY(is_last ? krill_reserve_workspace(hierarchy, level, 0)
                      : allocate_coarsening(hierarchy, level));
    if (!multiplies) return KRILL_SUCCESS;
    return l == 0 ? allocate_finest(hierarchy, subject) : allocate_coarse(hierarchy, level);
}

static void rescale(const krill_hierarchy *hierarchy, krill_rescale_args args) {
    krill_backend *backend = hierarchy->context->backend;
    args.team_bits = krill_team_bits(args.pattern.rows, args.pattern.entries * args.shape.height);
    backend->scale[hierarchy->type].rescale(backend, args.pattern.rows, &args);
}

krill_status krill_fill_matrix(krill_hierarchy *hierarchy, krill_level *level,
                               const void **filled) {
    const krill_scaled *matrix = &level->matrix;
    const bool is_finest = level == hierarchy->levels;
    void *values = is_finest ? hierarchy->workspace.data : level->map.packed.values;
    rescale(hierarchy, (krill_rescale_args){.pattern = matrix->pattern,
                                            .shape = SINGLE_ENTRIES,
                                            .from = matrix->values,
                                            .factor = matrix->factor,
                                            .left = matrix->in,
                                            .right = matrix->out,
                                            .to = stored(hierarchy, values)});
    *filled = values;
    if (!is_finest) return KRILL_SUCCESS;
    krill_prepared_matrix *finest = &hierarchy->finest;
    KRILL_TRY(krill_load_values(hierarchy->context, finest, values, hierarchy->recipe.is_dia));
    level->map = (krill_level_map){finest->in_use,        matrix->pattern,
                                   SINGLE_ENTRIES,        0,
                                   finest->csrmv_scratch, finest->long_rows.list ? finest : NULL};
    return KRILL_SUCCESS;
}

/* From the scaling of one level to that of the other. R's values have the weights of the rows, and
 * lie where those of both maps will, so they go by way of the workspace. */
static void fill_transfers(const krill_hierarchy *hierarchy, const krill_level *level) {
    krill_backend *backend = hierarchy->context->backend;
    const krill_scaled *fine = &level->matrix;
    const krill_scaled *coarse = &level[1].matrix;
    const krill_transfer_operators *down = &level->down;
    char *own_in = (char *)coarse->in.data + (size_t)down->offset * cycle_size(hierarchy);
    rescale(hierarchy, (krill_rescale_args){.pattern = down->r,
                                            .shape = down->restriction.shape,
                                            .from = down->r_values,
                                            .factor = 1 / fine->factor,
                                            .left = stored(hierarchy, own_in),
                                            .right = fine->in,
                                            .inverts_right = true,
                                            .to = stored(hierarchy, hierarchy->workspace.data)});
    backend->runtime.copy(backend, down->restriction.packed.values, hierarchy->workspace.data,
                          (size_t)(down->r.entries * down->width) * cycle_size(hierarchy));
    rescale(hierarchy,
            (krill_rescale_args){.pattern = down->p.own,
                                 .shape = down->prolongation.shape,
                                 .from = krill_p_values(hierarchy, level),
                                 .factor = 1,
                                 .left = fine->out,
                                 .right = coarse->out,
                                 .inverts_left = true,
                                 .to = stored(hierarchy, down->prolongation.packed.values)});
}

krill_status krill_fill_smoother(krill_hierarchy *hierarchy, krill_level *level, double *largest) {
    const void *values = NULL;
    KRILL_TRY(krill_fill_matrix(hierarchy, level, &values));
    if (krill_smooths_blocks(level)) krill_factor_blocks(hierarchy, level, values);
    KRILL_TRY(krill_largest_eigenvalue(hierarchy, level, largest));
    level->smoother->numeric(hierarchy, level, *largest);
    return KRILL_SUCCESS;
}

krill_status krill_fill_level(krill_hierarchy *hierarchy, int32_t l, const krill_subject *subject) {
    krill_level *level = &hierarchy->levels[l];
    if (l == hierarchy->count - 1) return hierarchy->coarse->numeric(hierarchy, level, subject);
    double largest = 0;
    KRILL_TRY(krill_fill_smoother(hierarchy, level, &largest));
    KRILL_TRY(krill_galerkin_product(hierarchy, level, largest));
    KRILL_TRY(krill_scale_level(hierarchy, level + 1));
    fill_transfers(hierarchy, level);
    return KRILL_SUCCESS;
}
