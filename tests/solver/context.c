/* Contexts and their memory, and the helpers of the public headers. */
#include "tests/support/capture.h"
#include "tests/support/trial.h"

#include <string.h>

static krill_context *open_context(const setting *s) {
    return new_context(text("backend=%s", s->backend));
}

static void context_runs_where_it_was_asked_to(const setting *s) {
    const bool gpu = on_gpu(s);
    EXPECT(krill_context_backend(open_context(s)) == (gpu ? KRILL_BACKEND_GPU : KRILL_BACKEND_CPU));
    EXPECT(krill_context_backend(NULL) == KRILL_BACKEND_NONE);
}

static void gpu_is_taken_by_auto_or_else_refused(const setting *s) {
    krill_context *context = NULL;
    EXPECT_SUCCESS(krill_context_create(&context, NULL));
    const krill_status wanted =
        krill_context_backend(context) == KRILL_BACKEND_GPU ? KRILL_SUCCESS : KRILL_ERROR_NO_GPU;
    krill_context_destroy(&context);

    EXPECT_STATUS(krill_context_create(&context, "backend=gpu"), wanted);
    EXPECT((context != NULL) == (wanted == KRILL_SUCCESS));
    krill_context_destroy(&context);
    EXPECT_STATUS(try_setup(new_trial(s), small_symmetric(), "backend=gpu"), wanted);
}

static void failed_create_gives_null(const setting *s) {
    krill_context *context = open_context(s);
    EXPECT_ERROR(krill_context_create(&context, "backend=tpu"), KRILL_ERROR_OPTION, "tpu");
    EXPECT(!context);
    EXPECT_STATUS(krill_context_create(NULL, NULL), KRILL_ERROR_NULL);
}

/* A leak checker sees it if the array outlives the context. */
static void destroy_frees_the_arrays_and_is_harmless_twice(const setting *s) {
    krill_context *context = NULL;
    krill_array array;
    EXPECT_SUCCESS(krill_context_create(&context, text("backend=%s", s->backend)));
    EXPECT_SUCCESS(krill_allocate(context, s->type, 100, &array));
    for (int k = 0; k < 2; k++) {
        EXPECT_SUCCESS(krill_context_destroy(&context));
        EXPECT(!context);
    }
}

static void arrays_of_every_type_make_a_round_trip(const setting *s) {
    enum { LENGTH = 33 };
    krill_context *context = open_context(s);
    const number *values = scaled(LENGTH, hashed_vector(LENGTH, true, 0), 16);
    for (int32_t type = KRILL_REAL32; type <= KRILL_INT64; type++) {
        krill_array first, second;
        if (!EXPECT_SUCCESS(krill_allocate(context, type, LENGTH, &first)) ||
            !EXPECT_SUCCESS(krill_allocate(context, type, LENGTH, &second)))
            return;
        EXPECT(first.type == type && first.rank == 1 && first.extent[0] == LENGTH &&
               first.stride[0] == krill_type_size(type));
        const krill_array back = blank_array(type, LENGTH),
                          wanted = store(HOST, type, LENGTH, values);
        EXPECT_SUCCESS(krill_copy(context, LENGTH, wanted, first));
        EXPECT_SUCCESS(krill_copy(context, LENGTH, first, second));
        EXPECT_SUCCESS(krill_copy(context, LENGTH - 1, second, back));
        EXPECT(distance(LENGTH - 1, load(back), load(wanted)) == 0 && load(back)[LENGTH - 1] == 0);
    }
}

/* Lengths that a GPU moves in two pieces, in four, and in more than it has buffers for. */
static void long_arrays_make_a_round_trip(const setting *s) {
    static const int64_t lengths[] = {20001, 1100003, 11000005, 20003};
    krill_context *context = open_context(s);
    for (int k = 0; k < COUNT(lengths); k++) {
        const int64_t n = lengths[k];
        int32_t *sent = SCRATCH(int32_t, n), *back = SCRATCH(int32_t, n);
        for (int64_t i = 0; i < n; i++) sent[i] = (int32_t)i + k;
        krill_array there;
        if (!EXPECT_SUCCESS(krill_allocate(context, KRILL_INT32, n, &there))) return;
        EXPECT_SUCCESS(krill_copy(context, n, KRILL_ARRAY(sent, n), there));
        EXPECT_SUCCESS(krill_copy(context, n, there, KRILL_ARRAY(back, n)));
        EXPECT(same_bits(KRILL_ARRAY(sent, n), KRILL_ARRAY(back, n)));
    }
}

static void free_takes_only_what_its_context_gave(const setting *s) {
    krill_context *context = open_context(s);
    krill_array array, foreign = blank_array(s->type, 4);
    if (!EXPECT_SUCCESS(krill_allocate(context, s->type, 4, &array))) return;
    krill_array alias = array;
    EXPECT_STATUS(krill_free(context, &foreign), KRILL_ERROR_VALUE);
    EXPECT_STATUS(krill_free(open_context(s), &array), KRILL_ERROR_VALUE);
    for (int k = 0; k < 2; k++) {
        EXPECT_SUCCESS(krill_free(context, &array));
        EXPECT(!array.data && array.extent[0] == 0);
    }
    EXPECT_STATUS(krill_free(context, &alias), KRILL_ERROR_VALUE);
    EXPECT_STATUS(krill_free(context, NULL), KRILL_ERROR_NULL);
}

static void allocate_checks_its_arguments(const setting *s) {
    krill_context *context = open_context(s);
    krill_array array;
    EXPECT_STATUS(krill_allocate(NULL, s->type, 1, &array), KRILL_ERROR_NULL);
    EXPECT_STATUS(krill_allocate(context, s->type, 1, NULL), KRILL_ERROR_NULL);
    EXPECT_STATUS(krill_allocate(context, 99, 1, &array), KRILL_ERROR_TYPE);
    EXPECT_STATUS(krill_allocate(context, s->type, -1, &array), KRILL_ERROR_SIZE);
    EXPECT_STATUS(krill_allocate(context, s->type, INT64_MAX, &array), KRILL_ERROR_TOO_LARGE);
    EXPECT_SUCCESS(krill_allocate(context, s->type, 0, &array));
    EXPECT_SUCCESS(krill_free(context, &array));
}

/* GCC and Clang announce AddressSanitizer in different ways. */
#if defined(__SANITIZE_ADDRESS__)
#define ADDRESS_SANITIZER true
#elif defined(__has_feature)
#define ADDRESS_SANITIZER __has_feature(address_sanitizer)
#else
#define ADDRESS_SANITIZER false
#endif

/* 2^51 bytes are more than any machine will grant, so no memory is touched in the attempt. */
static void context_survives_running_out_of_memory(const setting *s) {
    if (tap_small() || ADDRESS_SANITIZER) {
        skip_test("sanitizers take a refused allocation for a fault");
        return;
    }
    krill_context *context = open_context(s);
    krill_array array;
    EXPECT_STATUS(krill_allocate(context, KRILL_REAL64, INT64_C(1) << 48, &array),
                  KRILL_ERROR_MEMORY);
    EXPECT_SUCCESS(krill_allocate(context, KRILL_REAL64, 1, &array));
    EXPECT(converges(set_up(s, small_symmetric(), NULL)));
}

static void copy_checks_its_arguments(const setting *s) {
    krill_context *context = open_context(s);
    const krill_array from = store(HOST, s->type, 3, one_two_three), to = blank_array(s->type, 2);
    const krill_array null = krill_array_of(NULL, s->type, 2);
    EXPECT_STATUS(krill_copy(NULL, 2, from, to), KRILL_ERROR_NULL);
    EXPECT_STATUS(krill_copy(context, 2, null, to), KRILL_ERROR_NULL);
    EXPECT_STATUS(krill_copy(context, -1, from, to), KRILL_ERROR_SIZE);
    EXPECT_STATUS(krill_copy(context, 3, from, to), KRILL_ERROR_LENGTH);
    EXPECT_STATUS(krill_copy(context, 2, blank_array(KRILL_INT64, 2), to), KRILL_ERROR_TYPE);
    EXPECT_SUCCESS(krill_copy(context, 0, null, null));
    EXPECT(norm(2, load(to)) == 0);
}

static bool scales(const setting *s, krill_context *context) {
    const double two = 2;
    const krill_array x = store(DEVICE, s->type, 3, one_two_three);
    return EXPECT_SUCCESS(krill_scale(context, 3, KRILL_SCALAR(&two), x, x)) &&
           distance(3, load(x), VECTOR(2, 4, 6)) == 0;
}

static void device_is_chosen_by_its_number(const setting *s) {
    if (!on_gpu(s)) {
        skip_test("only GPUs have numbers");
        return;
    }
    EXPECT(scales(s, new_context("backend=gpu device=0")));
    trial *t = set_up(s, small_symmetric(), "device=0");
    krill_context *context = NULL;
    EXPECT_ERROR(krill_context_create(&context, "backend=gpu device=999"), KRILL_ERROR_NO_GPU,
                 "999");
    EXPECT(!context);
    EXPECT_ERROR(try_setup(t, t->a, "device=999"), KRILL_ERROR_NO_GPU, "999");
    EXPECT_ERROR(try_configure(t, "device=1"), KRILL_ERROR_OPTION, "device");
    EXPECT(finds(t, one_two_three, NULL));
}

static void debug_checks_indices_and_changes_no_result(const setting *s) {
    krill_context *context = new_context(text("backend=%s debug=on", s->backend));
    EXPECT(scales(s, context));
    const krill_array x = store(DEVICE, s->type, 3, one_two_three), y = copied_to(DEVICE, x);
    const krill_array indices = store(DEVICE, KRILL_INT32, 3, VECTOR(0, 3, 1));
    EXPECT_STATUS(krill_gather(context, 3, indices, 0, 3, x, y), KRILL_ERROR_INDEX);

    const matrix *a = filled(s, mesh_pattern(40), GENERAL);
    trial *plain = set_up(s, a, NULL), *debugged = set_up(s, a, "debug=on");
    EXPECT(converges(plain) && converges(debugged) && same_bits(plain->x, debugged->x));
}

static void context_logs_its_calls_only_if_asked(const setting *s) {
    for (int asked = 0; asked < 2; asked++) {
        krill_context *context = NULL;
        const char *options =
            text("backend=%s name=tools %s", s->backend, asked ? "log=calls" : "");
        capture_begin();
        if (EXPECT_SUCCESS(krill_context_create(&context, options))) EXPECT(scales(s, context));
        krill_context_destroy(&context);
        const char *log = capture_end();
        EXPECT(asked ? mentions(log, "tools") && mentions(log, "scale(3") : !*log);
    }
}

#define DESCRIBES(element, tag)                                                                    \
    (KRILL_ARRAY(SCRATCH(element, 2), 2).type == (tag) &&                                          \
     KRILL_ARRAY(SCRATCH(const element, 2), 2).stride[0] == (int64_t)sizeof(element))

static void array_macro_finds_the_type(const setting *s) {
    (void)s;
    EXPECT(DESCRIBES(float, KRILL_REAL32) && DESCRIBES(double, KRILL_REAL64));
    EXPECT(DESCRIBES(float complex, KRILL_COMPLEX64));
    EXPECT(DESCRIBES(double complex, KRILL_COMPLEX128));
    EXPECT(DESCRIBES(int32_t, KRILL_INT32) && DESCRIBES(int64_t, KRILL_INT64));
    EXPECT(DESCRIBES(long long, KRILL_INT64));
}

static void version_is_that_of_the_package(const setting *s) {
    (void)s;
    EXPECT(strcmp(krill_version(), PACKAGE_VERSION) == 0);
}

_Static_assert(sizeof(krill_report) == 1024, "compiled programs rely on the size of a report");

int main(void) {
    static const test tests[] = {
        TEST(context_runs_where_it_was_asked_to, ONE_SETTING),
        TEST(gpu_is_taken_by_auto_or_else_refused, ONE_SETTING),
        TEST(failed_create_gives_null, ONE_SETTING),
        TEST(destroy_frees_the_arrays_and_is_harmless_twice, ONE_SETTING),
        TEST(arrays_of_every_type_make_a_round_trip, ONE_SETTING),
        TEST(long_arrays_make_a_round_trip, ONE_SETTING),
        TEST(free_takes_only_what_its_context_gave, ONE_SETTING),
        TEST(allocate_checks_its_arguments, ONE_SETTING),
        TEST(context_survives_running_out_of_memory, ONE_SETTING),
        TEST(copy_checks_its_arguments, ONE_SETTING),
        TEST(device_is_chosen_by_its_number, ONE_SETTING),
        TEST(debug_checks_indices_and_changes_no_result, ONE_SETTING),
        TEST(context_logs_its_calls_only_if_asked, ONE_SETTING),
        TEST(array_macro_finds_the_type, ONE_SETTING),
        TEST(version_is_that_of_the_package, ONE_SETTING),
    };
    return run_tests(tests, COUNT(tests));
}
