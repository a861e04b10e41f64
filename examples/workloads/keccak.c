#include "workload.h"

#include <stddef.h>

void sha3_256(uint8_t *output, const uint8_t *input, size_t length);

void workload(uint8_t *output, const uint8_t *input) {
  sha3_256(output, input, 64);
}
