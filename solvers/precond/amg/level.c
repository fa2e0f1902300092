/* A level's memory, and its numeric set-up on patterns that are known. A refresh repeats only that.
 */
#include "solvers/precond/amg/distributed.h"
#include "src/distributed/exchange.h"
#include "src/matrix/inspect.h"
#include "src/runtime/indices.h"

/* The most entries of a row that one GPU thread may be left with. */
enum { MOST_ENTRIES_FOR_A_THREAD = 256 };

static const krill_block_shape SINGLE_ENTRIES = {1, 1};

static size_t cycle_size(const krill_hierarchy *hierarchy) {
    return (size_t)krill_type_size(hierarchy->cycle_type);
}

static krill_stored stored(const krill_hierarchy *hierarchy, void *data) {
    return (krill_stored){data, krill_is_single(hierarchy->cycle_type)};
}

/* All past the level's rows starts as zero. */
static krill_status keep_vectors(const krill_hierarchy *hierarchy, const krill_level *level,
                                 int64_t length, int32_t count, void **const *vectors) {
    krill_context *context = hierarchy->context;
    const int64_t rows = level->matrix.pattern.rows;
    const size_t size = cycle_size(hierarchy);
    const size_t pitch = krill_room_for(length, size);
    char *room = krill_keep(context, count, pitch);
    if (!room) return KRILL_ERROR_MEMORY;
    for (int32_t v = 0; v < count; v++, room += pitch) {
        *vectors[v] = room;
        context->backend->runtime.zero(context->backend, room + (size_t)rows * size,
                                       (size_t)(length - rows) * size);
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
    return keep_vectors(hierarchy, level, matrix->pattern.cols, 2,
                        (void **[]){&matrix->in.data, &matrix->out.data});
}

/* Only a level that smooths blocks needs the last of them. */
static krill_status keep_cycle_vectors(const krill_hierarchy *hierarchy, krill_level *level) {
    void **vectors[KRILL_LEVEL_VECTORS];
    for (size_t v = 0; v < KRILL_LEVEL_VECTORS; v++) vectors[v] = krill_vector_of_level(level, v);
    return keep_vectors(hierarchy, level, krill_vector_length(hierarchy, level),
                        KRILL_LEVEL_VECTORS - !krill_smooths_blocks(level), vectors);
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

static krill_status keep_ghosts(const krill_hierarchy *hierarchy, const krill_halo *halo,
                                krill_level_map *map) {
    map->halo = halo;
    map->ghosts = krill_keep(hierarchy->context, halo->ghosts, cycle_size(hierarchy));
    if (!map->ghosts) return KRILL_ERROR_MEMORY;
    hierarchy->context->backend->runtime.zero(hierarchy->context->backend, map->ghosts,
                                              (size_t)halo->ghosts * cycle_size(hierarchy));
    return KRILL_SUCCESS;
}

/* `pattern` is the map's, with any ghosts' rows. */
static krill_status add_halo(const krill_hierarchy *hierarchy, const krill_halo *halo,
                             const krill_csr *pattern, bool is_sorted, krill_level_map *map) {
    krill_mark_offdiag_args args = {
        .pattern = *pattern,
        .shape = map->shape,
        .is_sorted = is_sorted,
        .block = {.own_rows = map->pattern.rows, .own_cols = halo->partition.count}};
    KRILL_TRY(krill_find_offdiag(hierarchy->context, &args, cycle_size(hierarchy), NULL));
    map->offdiag = args.block;
    return keep_ghosts(hierarchy, halo, map);
}

/* The finest level shares the solver's layout, but none of its values, those of the panels
 * included. */
static krill_status allocate_finest(krill_hierarchy *hierarchy, const krill_subject *subject) {
    krill_level_map *map = &hierarchy->levels->map;
    hierarchy->finest = subject->matrix->square;
    hierarchy->finest.type = hierarchy->cycle_type;
    hierarchy->finest.in_use = (krill_packed){.values = NULL};
    hierarchy->finest.early = (krill_early_packing){NULL, 0};
    hierarchy->finest.panels.count = 0;
    if (!hierarchy->levels->halo) return KRILL_SUCCESS;
    map->offdiag = subject->matrix->offdiag.block;
    map->offdiag.values =
        krill_keep(hierarchy->context, map->offdiag.entries, cycle_size(hierarchy));
    return map->offdiag.values ? keep_ghosts(hierarchy, hierarchy->levels->halo, map)
                               : KRILL_ERROR_MEMORY;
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
    return level->halo ? add_halo(hierarchy, level->halo, &level->map.pattern, true, &level->map)
                       : KRILL_SUCCESS;
}

/* So many rows of R from the `first` on, whose entries are those from `begin` up to `end`. */
static krill_status map_rows_of_r(const krill_hierarchy *hierarchy,
                                  const krill_transfer_operators *down, int64_t first,
                                  int64_t count, int64_t begin, int64_t end, char *values,
                                  krill_level_map *map) {
    krill_csr rows = {count, down->r.cols, end - begin, down->r.row_start, down->r.columns};
    rows.row_start.data =
        (char *)rows.row_start.data + (size_t)first * krill_index_size(rows.row_start.wide);
    rows.row_start.base = (int32_t)begin;
    rows.columns.data = (int32_t *)rows.columns.data + begin;
    *map = map_of(&rows, (krill_block_shape){down->width, 1},
                  values + (size_t)(begin * down->width) * cycle_size(hierarchy));
    return allow_for_long_rows(hierarchy, map);
}

static krill_status map_transfers(const krill_hierarchy *hierarchy, krill_level *level) {
    krill_transfer_operators *down = &level->down;
    char *of_p = down->r_values, *of_r = of_p + down->r_place;
    const int64_t owned = down->halo.partition.count;
    int64_t own_entries = down->r.entries;
    down->prolongation = map_of(&down->p.own, (krill_block_shape){1, down->width}, of_p);
    if (level->halo) {
        KRILL_TRY(add_halo(hierarchy, &down->halo, &down->p.all, false, &down->prolongation));
        down->prolongation.ghost_y = level->map.ghosts;
        KRILL_TRY(krill_fetch_index(hierarchy->context, down->r.row_start, owned, &own_entries));
        KRILL_TRY(map_rows_of_r(hierarchy, down, owned, down->halo.ghosts, own_entries,
                                down->r.entries, of_r, &down->ghost_restriction));
    }
    return map_rows_of_r(hierarchy, down, 0, owned, 0, own_entries, of_r, &down->restriction);
}

static krill_status allocate_coarsening(krill_hierarchy *hierarchy, krill_level *level) {
    krill_context *context = hierarchy->context;
    krill_transfer_operators *down = &level->down;
    krill_level *coarse = level + 1;
    const size_t size = (size_t)krill_type_size(hierarchy->type);
    const int32_t width = down->width;
    const size_t p_room = krill_room_for(down->p.all.entries * width, cycle_size(hierarchy));
    const size_t both = p_room + krill_room_for(down->r.entries * width, cycle_size(hierarchy));
    const size_t r_room = krill_room_for(down->r.entries * width, size);
    down->p_place = krill_room_for(larger(down->ap.entries, down->p.all.entries) * width, size);

    /* What the patterns have left idle would otherwise set the peak. */
    if (level == hierarchy->levels) krill_pool_trim(context->pool);
    KRILL_TRY(krill_reserve_workspace(
        hierarchy, level, down->p_place + krill_room_for(down->p.all.entries * width, size)));
    char *room = down->r_values =
        krill_keep_numbers(hierarchy, level, 1, both > r_room ? both : r_room);
    if (!room) return KRILL_ERROR_MEMORY;
    coarse->matrix.values = down->values =
        krill_keep_numbers(hierarchy, level, coarse->matrix.pattern.entries, size);
    coarse->mass = krill_keep(context, coarse->matrix.pattern.rows, sizeof *coarse->mass);
    if (!down->values || !coarse->mass) return KRILL_ERROR_MEMORY;
    down->r_place = p_room;
    return krill_keep_scales(hierarchy, coarse);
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
    if (l > 0) KRILL_TRY(keep_cycle_vectors(hierarchy, level));
    KRILL_TRY(is_last ? krill_reserve_workspace(hierarchy, level, 0)
                      : allocate_coarsening(hierarchy, level));
    if (!multiplies) return KRILL_SUCCESS;
    KRILL_TRY(l == 0 ? allocate_finest(hierarchy, subject) : allocate_coarse(hierarchy, level));
    return is_last ? KRILL_SUCCESS : map_transfers(hierarchy, level);
}

static void rescale(const krill_hierarchy *hierarchy, krill_rescale_args args) {
    krill_backend *backend = hierarchy->context->backend;
    args.team_bits = krill_team_bits(args.pattern.rows, args.pattern.entries * args.shape.height);
    backend->scale[hierarchy->type].rescale(backend, args.pattern.rows, &args);
}

static krill_status load_finest(krill_hierarchy *hierarchy, const void *values) {
    krill_prepared_matrix *finest = &hierarchy->finest;
    KRILL_TRY(krill_load_values(hierarchy->context, finest, values, hierarchy->recipe.is_dia));
    krill_level_map *map = &hierarchy->levels->map;
    map->packed = finest->in_use;
    map->pattern = finest->pattern;
    map->shape = SINGLE_ENTRIES;
    map->csrmv_scratch = finest->csrmv_scratch;
    map->with_long_rows = finest->long_rows.list ? finest : NULL;
    return KRILL_SUCCESS;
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
    krill_load_offdiag(hierarchy->context, hierarchy->cycle_type, &level->map.offdiag, values);
    return is_finest ? load_finest(hierarchy, values) : KRILL_SUCCESS;
}

/* The next level's In and Out for each column of P. Across ranks they are borrowed. */
static krill_status scales_of_columns(const krill_hierarchy *hierarchy, const krill_level *level,
                                      krill_stored *in, krill_stored *out) {
    krill_context *context = hierarchy->context;
    const krill_halo *halo = &level->down.halo;
    const size_t size = cycle_size(hierarchy);
    *in = level[1].matrix.in;
    *out = level[1].matrix.out;
    for (int32_t k = 0; level->halo && k < 2; k++) {
        krill_stored *scales = k == 0 ? in : out;
        const void *owned = scales->data;
        scales->data = krill_borrow(context, halo->partition.count + halo->ghosts, size);
        if (!scales->data) return KRILL_ERROR_MEMORY;
        context->backend->runtime.copy(context->backend, scales->data, owned,
                                       (size_t)halo->partition.count * size);
        KRILL_TRY(krill_exchange_ghosts(context, halo, size, scales->data));
    }
    return KRILL_SUCCESS;
}

/* From the scaling of one level to that of the other. R's values have the weights of the rows, and
 * lie where those of both maps will, so they go by way of the workspace. */
static krill_status fill_transfers(const krill_hierarchy *hierarchy, const krill_level *level) {
    krill_context *context = hierarchy->context;
    const krill_scaled *fine = &level->matrix;
    const krill_transfer_operators *down = &level->down;
    krill_stored in, out;
    KRILL_TRY(scales_of_columns(hierarchy, level, &in, &out));
    rescale(hierarchy, (krill_rescale_args){.pattern = down->r,
                                            .shape = down->restriction.shape,
                                            .from = down->r_values,
                                            .factor = 1 / fine->factor,
                                            .left = in,
                                            .right = fine->in,
                                            .inverts_right = true,
                                            .to = stored(hierarchy, hierarchy->workspace.data)});
    context->backend->runtime.copy(context->backend, down->restriction.packed.values,
                                   hierarchy->workspace.data,
                                   (size_t)(down->r.entries * down->width) * cycle_size(hierarchy));
    void *p = down->prolongation.packed.values;
    rescale(hierarchy, (krill_rescale_args){.pattern = level->halo ? down->p.all : down->p.own,
                                            .shape = down->prolongation.shape,
                                            .from = krill_p_values(hierarchy, level),
                                            .factor = 1,
                                            .left = fine->out,
                                            .right = out,
                                            .inverts_left = true,
                                            .to = stored(hierarchy, p)});
    if (!level->halo) return KRILL_SUCCESS;
    krill_load_offdiag(context, hierarchy->cycle_type, &down->prolongation.offdiag, p);
    krill_give_back(context, in.data);
    krill_give_back(context, out.data);
    return KRILL_SUCCESS;
}

krill_status krill_fill_smoother(krill_hierarchy *hierarchy, krill_level *level, double *largest) {
    const void *values = NULL;
    KRILL_TRY(krill_fill_matrix(hierarchy, level, &values));
    if (krill_smooths_blocks(level)) krill_factor_blocks(hierarchy, level, values);
    *largest = 1;
    if (!level->only_moves) KRILL_TRY(krill_largest_eigenvalue(hierarchy, level, largest));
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
    return fill_transfers(hierarchy, level);
}
