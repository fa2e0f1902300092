/* The public calls that manage the caller's arrays in a context's memory. */
#include "src/array.h"
#include "src/error.h"
#include "src/strided.h"

static krill_status check_handles(const krill_context *context, const krill_array *array) {
    if (!context) return KRILL_FAIL(KRILL_ERROR_NULL, "the context is null");
    if (!array) return KRILL_FAIL(KRILL_ERROR_NULL, "the place for the array is null");
    return KRILL_SUCCESS;
}

krill_status krill_allocate(krill_context *context, int32_t type, int64_t length,
                            krill_array *array) {
    KRILL_TRY(check_handles(context, array));
    KRILL_TRY(krill_check_size(length, "length"));
    if (!krill_is_value_type(type) && !krill_is_index_type(type))
        return KRILL_FAIL(KRILL_ERROR_TYPE, "%d is not a krill_type", (int)type);
    krill_enter(context);
    void *data = krill_keep(context, length, (size_t)krill_type_size(type));
    if (data) *array = krill_array_of(data, type, length);
    return krill_leave(context, data ? KRILL_SUCCESS : KRILL_ERROR_MEMORY);
}

krill_status krill_free(krill_context *context, krill_array *array) {
    KRILL_TRY(check_handles(context, array));
    if (!array->data) return KRILL_SUCCESS;
    if (!krill_pool_give_back(context->pool, array->data))
        return KRILL_FAIL(KRILL_ERROR_VALUE, "the array at %p is not allocated from this context",
                          array->data);
    *array = krill_array_of(NULL, array->type, 0);
    krill_enter(context);
    krill_pool_trim(context->pool);
    return krill_leave(context, KRILL_SUCCESS);
}

krill_status krill_copy(krill_context *context, int64_t count, krill_array from, krill_array to) {
    KRILL_TRY(check_handles(context, &from));
    KRILL_TRY(krill_check_size(count, "count"));
    KRILL_TRY(krill_is_index_type(from.type) ? krill_check_indices(&from, count, "from")
                                             : krill_check_values(&from, count, "from"));
    KRILL_TRY(krill_check_array(&to, from.type, count, "to"));
    krill_enter(context);
    const krill_status status = krill_transfer(context, count, &from, &to);
    return krill_leave(context, status == KRILL_SUCCESS ? krill_wait(context) : status);
}
