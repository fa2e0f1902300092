#ifndef KRILL_SORT_H
#define KRILL_SORT_H

#include <krill/matrix.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __cplusplus
}
#endif

#endif
