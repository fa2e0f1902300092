#include "solvers/krylov/lockstep.h"

#include "src/runtime/error.h"
#include "src/runtime/scratch.h"

enum { VECTORS = sizeof(krill_krylov_vectors) / sizeof(void *) };

static bool are_enough_for(const krill_operator *map, int32_t count) {
    return map->many.takes_any_count ? count > 1
                                     : krill_are_enough(map->space.context->backend, count);
}

bool krill_lockstep_pays(const krill_iteration *iteration, int32_t count) {
    const krill_operator *matrix = &iteration->matrix, *preconditioner = &iteration->preconditioner;
    const krill_operator *dearest = preconditioner->is_diagonal ? matrix : preconditioner;
    return !iteration->method->restarts && !matrix->waits && !matrix->space.context->ranks &&
           dearest->many.pays && are_enough_for(dearest, count);
}

static void list_vectors(krill_krylov_vectors *v, void **list[VECTORS]) {
    void **const all[VECTORS] = {&v->r, &v->p, &v->q, &v->z, &v->y, &v->t, &v->shadow};
    for (int32_t k = 0; k < VECTORS; k++) list[k] = all[k];
}

krill_status krill_begin_lockstep(const krill_iteration *iteration, int32_t count,
                                  krill_lockstep *lockstep) {
    const krill_space *space = &iteration->space;
    krill_iteration member = *iteration;
    void **vectors[VECTORS];
    list_vectors(&member.vectors, vectors);
    const size_t pitch = krill_room_for(space->length, krill_element_size(space));
    const size_t for_states = krill_room_for(count, sizeof(krill_krylov));
    const size_t for_scalars = krill_room_for(count, KRILL_SCALARS * sizeof(krill_number));
    size_t for_vectors = (size_t)count * pitch, for_room = iteration->matrix.many.bytes;
    for (int32_t k = 0; k < VECTORS; k++) for_vectors += *vectors[k] ? (size_t)count * pitch : 0;
    if (iteration->preconditioner.many.bytes > for_room)
        for_room = iteration->preconditioner.many.bytes;
    char *block =
        krill_borrow(space->context, 1,
                     for_states + for_scalars + for_vectors +
                         (for_room << krill_width_bits_for(space->context->backend, count)));
    if (!block) return KRILL_ERROR_MEMORY;

    char *first = block + for_states + for_scalars;
    lockstep->count = count;
    lockstep->pitch = (int64_t)pitch;
    lockstep->spares = first;
    lockstep->room = first + for_vectors;
    member.graph = NULL;
    for (int32_t m = 0; m < count; m++) {
        member.state = (krill_krylov *)block + m;
        member.scalars = (krill_number *)(block + for_states) + (ptrdiff_t)m * KRILL_SCALARS;
        char *vector = first + (size_t)m * pitch;
        for (int32_t k = 0; k < VECTORS; k++)
            if (*vectors[k]) *vectors[k] = vector += (size_t)count * pitch;
        lockstep->iterations[m] = member;
        lockstep->runs[m] = NULL;
    }
    return KRILL_SUCCESS;
}

void krill_end_lockstep(const krill_lockstep *lockstep) {
    krill_give_back(lockstep->iterations->space.context, lockstep->iterations->state);
}

/* Makes the call at which the stage has ended. */
static void apply_to_members(const krill_lockstep *lockstep, krill_columns columns,
                             const krill_iteration *last) {
    const krill_stage_of_work *stage = &lockstep->stage;
    const krill_operator *map = stage->multiplies ? &last->matrix : &last->preconditioner;
    const int64_t to_first = (lockstep->iterations - last) * lockstep->pitch;
    columns.x = (const char *)stage->x + to_first;
    columns.y = (char *)stage->y + to_first;
    if (map->many.apply && are_enough_for(map, columns.count)) {
        map->many.apply(map, &columns, lockstep->room);
        return;
    }
    for (int32_t c = 0; c < columns.count; c++) {
        krill_operator alone = *map;
        alone.skip = krill_flag_of(&columns, c);
        alone.apply(&alone, krill_x_of(&columns, c), krill_y_of(&columns, c));
    }
}

typedef enum task { START, RESUME, ITERATE } task;

static bool has_task(const krill_lockstep *lockstep, int32_t m, task work) {
    const krill_recurrence *run = lockstep->runs[m];
    if (!run || lockstep->states[m]->halt) return false;
    return work == ITERATE || run->opening == (work == START ? KRILL_STARTS : KRILL_RESUMES);
}

/* Returns whether any member had it. */
static bool queue_task(krill_lockstep *lockstep, task work) {
    krill_columns columns = {.pitch = lockstep->pitch,
                             .flags = &lockstep->iterations->state->halt,
                             .flag_pitch = sizeof(krill_krylov)};
    for (int32_t m = 0; m < lockstep->count; m++)
        if (has_task(lockstep, m, work)) krill_add_member(&columns, m);
    krill_stage_of_work *stage = &lockstep->stage;
    for (stage->due = 0; columns.count > 0; stage->due++) {
        krill_iteration *iteration = NULL;
        for (int32_t c = 0; c < columns.count; c++) {
            const int32_t m = krill_member_of(&columns, c);
            iteration = &lockstep->iterations[m];
            iteration->stage = stage;
            stage->reached = 0;
            if (work == ITERATE)
                iteration->method->iterate(iteration);
            else
                krill_open_recurrence(iteration, lockstep->runs[m]);
            iteration->stage = NULL;
        }
        if (stage->reached == stage->due) break;
        apply_to_members(lockstep, columns, iteration);
    }
    return columns.count > 0;
}

krill_status krill_run_in_lockstep(const krill_iteration *iteration, krill_lockstep *lockstep) {
    krill_context *context = iteration->space.context;
    for (int32_t m = 0; m < lockstep->count; m++) {
        lockstep->iterations[m].matrix = iteration->matrix;
        lockstep->iterations[m].preconditioner = iteration->preconditioner;
    }
    krill_zeroed_maxima(context);
    queue_task(lockstep, START);
    queue_task(lockstep, RESUME);
    for (;;) {
        for (int32_t m = 0; m < lockstep->count; m++) {
            int64_t until = 0;
            if (has_task(lockstep, m, ITERATE))
                KRILL_TRY(krill_review_recurrence(&lockstep->iterations[m], lockstep->runs[m],
                                                  lockstep->states[m], &until));
        }
        if (!queue_task(lockstep, ITERATE)) return KRILL_SUCCESS;
        KRILL_TRY(krill_fetch(context, lockstep->fetched, lockstep->iterations->state,
                              (size_t)lockstep->count * sizeof *lockstep->fetched));
        for (int32_t m = 0; m < lockstep->count; m++)
            if (has_task(lockstep, m, ITERATE)) *lockstep->states[m] = lockstep->fetched[m];
    }
}
