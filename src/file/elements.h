/* Single elements of checked host views, of any type, rank and strides. */
#ifndef KRILL_SRC_FILE_ELEMENTS_H
#define KRILL_SRC_FILE_ELEMENTS_H

#include "src/error.h"
#include "src/file/contents.h"

#include <inttypes.h>

static inline krill_status krill_file_check_base(int32_t base) {
    if (base == 0 || base == 1) return KRILL_SUCCESS;
    return KRILL_FAIL(KRILL_ERROR_OPTION, "base is %" PRId32 " but must be 0 or 1", base);
}

static inline bool krill_view_is_complex(const krill_array *view) {
    return view->type == KRILL_COMPLEX64 || view->type == KRILL_COMPLEX128;
}

static inline bool krill_view_is_single(const krill_array *view) {
    return view->type == KRILL_REAL32 || view->type == KRILL_COMPLEX64;
}

static inline char *krill_view_element(const krill_array *view, int64_t k) {
    char *element = view->data;
    for (int32_t d = 0; d < view->rank - 1; d++) {
        element += k % view->extent[d] * view->stride[d];
        k /= view->extent[d];
    }
    return view->rank > 0 ? element + k * view->stride[view->rank - 1] : element;
}

static inline int64_t krill_view_index(const krill_array *view, int64_t k) {
    const void *element = krill_view_element(view, k);
    return view->type == KRILL_INT32 ? *(const int32_t *)element : *(const int64_t *)element;
}

static inline void krill_view_set_index(const krill_array *view, int64_t k, int64_t index) {
    void *element = krill_view_element(view, k);
    if (view->type == KRILL_INT32)
        *(int32_t *)element = (int32_t)index;
    else
        *(int64_t *)element = index;
}

static inline double krill_view_part(const krill_array *view, int64_t k, int part) {
    const void *element = krill_view_element(view, k);
    return krill_view_is_single(view) ? ((const float *)element)[part]
                                      : ((const double *)element)[part];
}

static inline void krill_view_set_value(const krill_array *view, int64_t k,
                                        krill_file_value value) {
    void *element = krill_view_element(view, k);
    for (int part = 0; part <= krill_view_is_complex(view); part++) {
        const double number = part == 0 ? value.real : value.imag;
        if (krill_view_is_single(view))
            ((float *)element)[part] = (float)number;
        else
            ((double *)element)[part] = number;
    }
}

#endif
