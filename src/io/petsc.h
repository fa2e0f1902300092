/* The reader of PETSc's binary matrices and vectors. */
#ifndef KRILL_SRC_IO_PETSC_H
#define KRILL_SRC_IO_PETSC_H

#include "src/io/contents.h"
#include "src/io/input.h"

/* Whether the unread input starts with the class number of one of PETSc's objects. */
bool krill_is_petsc_binary(const krill_input *input);

/* Reads one system into an empty `file`: the first matrix, with the vectors around it as its
 * right-hand sides. With no matrix, the vectors are the file's columns. */
krill_status krill_read_petsc_binary(krill_input *input, krill_file *file);

#endif
