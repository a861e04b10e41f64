#include "workload.h"

void PQCLEAN_MLKEM512_CLEAN_ntt(int16_t r[256]);

int16_t coefficients[256];

void workload(uint8_t *output, const uint8_t *input) {
  for (int i = 0; i < 256; i++)
    coefficients[i] = 8 * (int8_t)input[i];
  PQCLEAN_MLKEM512_CLEAN_ntt(coefficients);
  for (int i = 0; i < 256; i++)
    output[i % OUTPUT_BYTES] ^= coefficients[i] ^ coefficients[i] >> 8;
}
