/* The array view through which every call takes its data. */
#ifndef KRILL_ARRAY_H
#define KRILL_ARRAY_H

#include <stdint.h>

typedef enum krill_type {
    KRILL_NO_TYPE = -1, /* of an optional array that is absent */
    KRILL_REAL32 = 0,
    KRILL_REAL64 = 1,
    KRILL_COMPLEX64 = 2,  /* two floats, the real part first */
    KRILL_COMPLEX128 = 3, /* two doubles */
    KRILL_INT32 = 4,
    KRILL_INT64 = 5
} krill_type;

enum {
    KRILL_MAX_RANK = 4,
    KRILL_UNKNOWN_EXTENT = -1 /* allowed for the last dimension: it is as long as the call needs */
};

/* A view of the caller's array, in host or device memory; the library finds out which.
 *
 * Elements count in Fortran order: the first dimension varies fastest. An array of rank 1 may be
 * longer than a call needs, and the excess is left alone. An array of higher rank must hold exactly
 * as many elements as the call needs. Calls never write to an array that they take as input. */
typedef struct krill_array {
    void *data;                     /* the first element; may be null if none is needed */
    int32_t type;                   /* a krill_type */
    int32_t rank;                   /* 0 (one element) to KRILL_MAX_RANK */
    int64_t extent[KRILL_MAX_RANK]; /* elements along each dimension */
    int64_t stride[KRILL_MAX_RANK]; /* bytes between neighbours along each; may be negative */
} krill_array;

/* The bytes in one element of a krill_type. */
static inline int64_t krill_type_size(int32_t type) {
    if (type == KRILL_COMPLEX128) return 16;
    return type == KRILL_REAL32 || type == KRILL_INT32 ? 4 : 8;
}

/* A view of `length` consecutive elements of a krill_type. They need not have been written yet. */
#if defined(__GNUC__) && __GNUC__ >= 11 && !defined(__clang__) && !defined(__NVCC__) &&            \
    !defined(__NVCOMPILER)
__attribute__((access(none, 1)))
#endif
static inline krill_array
krill_array_of(const void *data, int32_t type, int64_t length) {
    krill_array view = {(void *)data, type, 1, {length, 0, 0, 0}, {krill_type_size(type), 0, 0, 0}};
    return view;
}

/* Stands for an optional array that is absent. */
static inline krill_array krill_no_array(void) {
    return krill_array_of(0, KRILL_NO_TYPE, 0);
}

/* KRILL_SCALAR(pointer) is a view of one number: a coefficient, or the place for a result. */
#define KRILL_SCALAR(pointer) KRILL_ARRAY(pointer, 1)

/* KRILL_ARRAY(pointer, length) is krill_array_of with the type taken from the pointer. */
#define KRILL_ARRAY(pointer, length) krill_array_of((pointer), KRILL_TYPE_OF(pointer), (length))

/* clang-format off */
#ifdef __cplusplus
extern "C++" {
#include <complex>
inline int32_t krill_type_of(const float *) { return KRILL_REAL32; }
inline int32_t krill_type_of(const double *) { return KRILL_REAL64; }
inline int32_t krill_type_of(const std::complex<float> *) { return KRILL_COMPLEX64; }
inline int32_t krill_type_of(const std::complex<double> *) { return KRILL_COMPLEX128; }
inline int32_t krill_type_of(const int *) { return KRILL_INT32; }
inline int32_t krill_type_of(const long *) { return sizeof(long) == 8 ? KRILL_INT64 : KRILL_INT32; }
inline int32_t krill_type_of(const long long *) { return KRILL_INT64; }
}
#define KRILL_TYPE_OF(pointer) krill_type_of(static_cast<decltype(&*(pointer))>(nullptr))
#else
#define KRILL_TYPE_OF(pointer)                                                                     \
    _Generic(*(pointer),                                                                           \
        float: KRILL_REAL32,                                                                       \
        double: KRILL_REAL64,                                                                      \
        float _Complex: KRILL_COMPLEX64,                                                           \
        double _Complex: KRILL_COMPLEX128,                                                         \
        int: KRILL_INT32,                                                                          \
        long: sizeof(long) == 8 ? KRILL_INT64 : KRILL_INT32,                                       \
        long long: KRILL_INT64)
#endif
/* clang-format on */

#endif
