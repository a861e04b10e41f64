#include "workload.h"

#include <micro-ecc/uECC.h>

void workload(uint8_t *output, const uint8_t *input) {
  uint8_t key[2 * OUTPUT_BYTES];
  if (uECC_compute_public_key(input, key, uECC_secp256r1()))
    for (int i = 0; i < OUTPUT_BYTES; i++)
      output[i] = key[i] ^ key[OUTPUT_BYTES + i];
}
