#ifndef KRILL_CONVERT_H
#define KRILL_CONVERT_H

#include <krill/matrix.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __cplusplus
}
#endif

#endif
