#ifndef KRILL_VECTOR_H
#define KRILL_VECTOR_H

#include <krill/matrix.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __cplusplus
}
#endif

#endif
