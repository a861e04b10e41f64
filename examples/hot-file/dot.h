#ifndef KARAT_EXAMPLE_DOT_H
#define KARAT_EXAMPLE_DOT_H

#include <stdint.h>

// The sum of a[i] * b[i].
int64_t dot(const int32_t *a, const int32_t *b, uint8_t count);

#endif
