/* No rule tells what threshold fills the bound, or whether the factors will be stable. So passes
 * are tried: the complete one, then falling thresholds, then, if those disappoint, shifts. A pass
 * may overrun the bound and be thinned. The best by the probe is kept. */
#include "solvers/ilut/search.h"

#include "solvers/ilut/ordering.h"
#include "solvers/ilut/probe.h"
#include "solvers/ilut/thinning.h"
#include "src/error.h"

typedef struct effort {
    double room;  /* for a pass, as a multiple of the bound */
    double ample; /* a rate that is not worth improving on */
    double poor;  /* one that shifts might improve on */
} effort;

static const effort USUAL = {2, 0.1, 0.8}, WARY = {4, 0.01, 0.5};

enum { MOST_PASSES = 8 }; /* in a descent, once there are any factors */
static const double FIRST_THRESHOLD = 0x1p-6;
static const double SHIFTS[] = {0x1p-6, 0x1p-4, 0x1p-2, 1};

/* A descent aims for this share of the room, and is content with the second. */
static const double AIM = 0.7, ENOUGH = 0.5;

typedef struct search {
    const krill_crout_input *input;
    int64_t bound;
    const effort *effort;
    krill_arena *arena; /* of the best factors */
    krill_host_factors *best;
    krill_crout_plan *best_plan;
    double best_rate; /* infinite while there are none */
} search;

/* What a pass came to. Factors that the probe finds useless count as a breakdown. */
typedef struct outcome {
    krill_crout_end end;
    double entries; /* before thinning */
} outcome;

static krill_status keep(search *s, const krill_host_factors *factors) {
    const int32_t n = factors->entries.rows;
    krill_arena_close(s->arena, KRILL_SUCCESS);
    *s->best = *factors;
    s->best->column_at = krill_arena_copy(s->arena, factors->column_at, n, sizeof(int32_t));
    return krill_copy_host_matrix(s->arena, &factors->entries, &s->best->entries)
               ? KRILL_SUCCESS
               : KRILL_ERROR_MEMORY;
}

static krill_status judge(search *s, const krill_crout_plan *plan, krill_host_factors *factors,
                          outcome *result) {
    krill_pool *pool = s->arena->pool;
    double rate = 0;
    result->entries = (double)krill_entries_of(&factors->entries);
    KRILL_TRY(krill_thin(pool, &factors->entries, s->bound));
    KRILL_TRY(krill_probe(pool, s->input, factors, &rate));
    if (!is_finite(rate)) result->end = KRILL_CROUT_BREAKDOWN;
    if (!(rate < s->best_rate)) return KRILL_SUCCESS;
    s->best_rate = rate;
    *s->best_plan = *plan;
    return keep(s, factors);
}

static krill_status try_plan(search *s, const krill_crout_plan *plan, outcome *result) {
    krill_arena arena = {.pool = s->arena->pool};
    krill_host_factors factors;
    krill_status status = krill_crout(&arena, s->input, plan, &factors, &result->end);
    if (status == KRILL_SUCCESS && result->end == KRILL_CROUT_DONE)
        status = judge(s, plan, &factors, result);
    status = krill_arena_close(&arena, status);
    krill_pool_trim(arena.pool); /* The next pass needs other sizes. */
    return status;
}

/* A large enough threshold leaves only the diagonal, and a large enough shift makes that dominant,
 * so repeating this always ends with factors. */
static void back_off(krill_crout_plan *plan, krill_crout_end end, double epsilon) {
    if (end == KRILL_CROUT_NO_ROOM)
        plan->threshold = fmax(4 * plan->threshold, epsilon);
    else
        plan->shift = fmax(4 * plan->shift, fmax(plan->threshold / 4, sqrt(epsilon)));
}

/* The last pass that fitted. */
typedef struct foothold {
    double threshold, entries;
} foothold;

/* Entries grow as some power of 1 / threshold, which two passes reveal. */
static double next_threshold(foothold before, foothold now, double wanted) {
    const double power =
        before.threshold > now.threshold
            ? log(now.entries / before.entries) / log(before.threshold / now.threshold)
            : 1.0 / 3;
    return now.threshold * fmax(pow(now.entries / wanted, 1 / fmax(power, 0.05)), 0x1p-7);
}

static krill_status descend(search *s, krill_crout_plan plan) {
    const double least_shift = plan.shift;
    foothold last = {0, 0};
    double crowded = 0; /* the largest threshold that did not fit */
    for (int32_t pass = 0; pass < MOST_PASSES || !is_finite(s->best_rate); pass++) {
        outcome result;
        KRILL_TRY(try_plan(s, &plan, &result));
        const double tried = plan.threshold;
        if (result.end == KRILL_CROUT_NO_ROOM) crowded = tried;
        if (result.end == KRILL_CROUT_DONE) {
            if (s->best_rate <= s->effort->ample || result.entries >= ENOUGH * (double)plan.room)
                break;
            const foothold now = {tried, result.entries};
            plan.threshold = next_threshold(last, now, AIM * (double)plan.room);
            last = now;
        } else if (result.end == KRILL_CROUT_BREAKDOWN || last.threshold == 0) {
            back_off(&plan, result.end, s->input->epsilon);
            continue;
        }
        if (plan.threshold <= crowded) {
            if (last.threshold < 1.5 * crowded) break;
            plan.threshold = sqrt(crowded * last.threshold);
        }
        /* A shift that a breakdown called for makes up for what is dropped. */
        plan.shift = fmax(least_shift, plan.shift * plan.threshold / tried);
    }
    return KRILL_SUCCESS;
}

static krill_status try_complete(search *s, int64_t room) {
    bool may_fit = false;
    outcome result;
    KRILL_TRY(krill_may_fit(s->arena->pool, &s->input->by_rows, room, &may_fit));
    return may_fit ? try_plan(s, &(krill_crout_plan){.room = room, .may_pivot = true}, &result)
                   : KRILL_SUCCESS;
}

krill_status krill_search_factors(krill_arena *arena, const krill_crout_input *input, int64_t bound,
                                  bool is_wary, krill_crout_plan *plan,
                                  krill_host_factors *factors) {
    search s = {input, bound, is_wary ? &WARY : &USUAL, arena, factors, plan, HUGE_VAL};
    const int64_t room = (int64_t)fmin(s.effort->room * (double)bound, 0x1p62);
    KRILL_TRY(try_complete(&s, is_wary ? room : bound));
    if (s.best_rate <= s.effort->ample) return KRILL_SUCCESS;

    krill_crout_plan next = {.threshold = FIRST_THRESHOLD, .room = room, .may_pivot = true};
    KRILL_TRY(descend(&s, next));
    if (input->sign != 0 || s.best_rate <= s.effort->poor) return KRILL_SUCCESS;
    for (size_t k = 0; k < sizeof SHIFTS / sizeof *SHIFTS; k++) {
        const double before = s.best_rate;
        next.shift = SHIFTS[k];
        next.threshold = plan->threshold > 0 ? plan->threshold : FIRST_THRESHOLD;
        KRILL_TRY(descend(&s, next));
        if (s.best_rate == before && before <= s.effort->poor) break;
    }
    return KRILL_SUCCESS;
}

static krill_status try_refactoring(krill_pool *pool, const krill_crout_input *input,
                                    const krill_crout_plan *plan, krill_host_factors *factors,
                                    krill_crout_end *end) {
    krill_arena arena = {.pool = pool};
    krill_host_factors whole;
    krill_status status = krill_crout(&arena, input, plan, &whole, end);
    if (status == KRILL_SUCCESS && *end == KRILL_CROUT_DONE) {
        double rate = 0;
        krill_copy_onto_pattern(&whole.entries, &factors->entries);
        factors->replaced = whole.replaced;
        whole.entries = factors->entries;
        status = krill_probe(pool, input, &whole, &rate);
        if (!is_finite(rate)) *end = KRILL_CROUT_BREAKDOWN;
    }
    return krill_arena_close(&arena, status);
}

krill_status krill_refactor(krill_pool *pool, const krill_crout_input *input,
                            krill_crout_plan *plan, krill_host_factors *factors) {
    plan->may_pivot = false;
    for (;;) {
        krill_crout_end end = KRILL_CROUT_DONE;
        KRILL_TRY(try_refactoring(pool, input, plan, factors, &end));
        if (end == KRILL_CROUT_DONE) return KRILL_SUCCESS;
        back_off(plan, end, input->epsilon);
    }
}
