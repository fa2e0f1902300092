#ifndef KRILL_PREPARED_H
#define KRILL_PREPARED_H

#include <krill/matrix.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __cplusplus
}
#endif

#endif
