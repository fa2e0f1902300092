/* Where each of the caller's values belongs in the matrix, for every form of storage. */
#ifndef KRILL_KERNELS_SPARSE_CONVERT_STORAGE_H
#define KRILL_KERNELS_SPARSE_CONVERT_STORAGE_H

#include "kernels/sparse/graph/halo.h"

/* Each comment says what the form's pairs of index arrays hold. */
typedef enum krill_storage_form {
    KRILL_AS_BLOCKS,       /* BSR or CSR: row starts and columns */
    KRILL_AS_SPLIT_BLOCKS, /* the same twice, for the values after the diagonal: upper, then lower
                            */
    KRILL_AS_COORDINATES,  /* rows and columns */
    KRILL_AS_PADDED_ROWS,  /* counts and columns */
    KRILL_AS_FACES,  /* owners and neighbours, then the cells and remote cells of outer faces. The
                        values are diagonal, upper, perhaps lower, and those of the outer faces */
    KRILL_AS_STENCIL /* none. The values are one array after another, for each point */
} krill_storage_form;

/* These follow the option `stored`. */
enum { KRILL_STORED_FULL, KRILL_STORED_UPPER, KRILL_STORED_LOWER };

typedef struct krill_storage_shape {
    krill_storage_form form;
    int64_t rows;
    int64_t count; /* coordinates: entries; padded rows: the width; faces; split: upper blocks */
    int64_t outer_faces;
    int32_t block;  /* 1 unless there are blocks */
    bool row_major; /* within a block, or of padded rows */
    bool has_lower; /* of faces and split blocks */
    int64_t box[3];
    bool periodic[3];
} krill_storage_shape;

/* Gives value t its coordinates, and `source` t. With `mirrored`, place values + t gets its image
 * across the diagonal, with the source image_source + t. What belongs nowhere gets the row
 * `nowhere`.
 *
 * Rows, and columns unless they are global, go through the numbering if it `renumbers`. Local
 * columns past the rows are ghosts. They have no rows here, and their entries no images. Those of
 * a stencil are the cells beside its box: at x - 1, then at x + 1, and so on. */
enum { KRILL_FIRST_BAD_COUNT, KRILL_FIRST_BAD_PLACE, KRILL_FIRST_ROW_ACROSS };
typedef struct krill_locate_args {
    krill_storage_shape shape;
    krill_indices first[2], second[2]; /* checked already, except for padded rows */
    int64_t values, cols;
    int32_t stored;
    bool mirrored, renumbers, has_global_columns;
    int64_t image_source, nowhere;
    krill_numbering numbering;
    krill_indices row_of, columns, source;
    krill_maxima *maxima;
} krill_locate_args;

typedef struct krill_storage_kernels {
    KRILL_KERNEL(locate); /* over values, or over rows if there are more of those */
} krill_storage_kernels;

#endif
