// A filter works on a block of samples from a 10-bit converter.
#ifndef FILTER_H
#define FILTER_H

#include <stdint.h>

enum { SAMPLES = 64 };

void filter(int16_t *output, const int16_t *input);

#endif
