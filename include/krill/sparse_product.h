#ifndef KRILL_SPARSE_PRODUCT_H
#define KRILL_SPARSE_PRODUCT_H

#include <krill/matrix.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __cplusplus
}
#endif

#endif
