/* Statuses, their messages, and the library's version. */
#ifndef KRILL_STATUS_H
#define KRILL_STATUS_H

#if defined(__GNUC__)
#define KRILL_API __attribute__((visibility("default")))
#else
#define KRILL_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* What a call returns. The numbers never change; later releases may add more. */
typedef enum krill_status {
    KRILL_SUCCESS = 0,
    KRILL_NOT_CONVERGED = 1,    /* the solve ran, and its report says why it ended */
    KRILL_ERROR_NULL = 2,       /* a null handle, or a null array that should hold elements */
    KRILL_ERROR_SIZE = 3,       /* a negative size, or sizes that do not fit together */
    KRILL_ERROR_TYPE = 4,       /* an array of the wrong element type */
    KRILL_ERROR_LENGTH = 5,     /* an array that is too short, or of the wrong shape */
    KRILL_ERROR_OPTION = 6,     /* an unknown key or value, or one that cannot be set here */
    KRILL_ERROR_INDEX = 7,      /* an index out of range, or row starts that fall */
    KRILL_ERROR_VALUE = 8,      /* a matrix value that is not finite, or an unusable diagonal */
    KRILL_ERROR_STATE = 9,      /* the solver is not set up */
    KRILL_ERROR_TOO_LARGE = 10, /* a count past a limit of the library or of the index type */
    KRILL_ERROR_MEMORY = 11,    /* host or device memory ran out */
    KRILL_ERROR_NO_GPU = 12,    /* a GPU was asked for, and there is none to use */
    KRILL_ERROR_DEVICE = 13,    /* the GPU runtime reported a failure */
    KRILL_ERROR_FILE = 14,      /* a file cannot be opened, read or written */
    KRILL_ERROR_FORMAT = 15,    /* a file's content is malformed */
    KRILL_ERROR_CALLBACK = 16   /* a function of the caller's reported a failure */
} krill_status;

/* The message of this thread's latest call that did not return KRILL_SUCCESS, or "" if there has
 * been none. The text stays valid until this thread's next call. */
KRILL_API const char *krill_message(void);

/* The library's version, as "major.minor.patch". */
KRILL_API const char *krill_version(void);

#ifdef __cplusplus
}
#endif

#endif
