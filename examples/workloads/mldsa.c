#include "workload.h"

void PQCLEAN_MLDSA44_CLEAN_ntt(int32_t a[256]);

int32_t coefficients[256];

void workload(uint8_t *output, const uint8_t *input) {
  for (int i = 0; i < 256; i++)
    coefficients[i] = (int32_t)(int8_t)input[i] * 32768;
  PQCLEAN_MLDSA44_CLEAN_ntt(coefficients);
  for (int i = 0; i < 256; i++)
    output[i % OUTPUT_BYTES] ^= coefficients[i] ^ coefficients[i] >> 16;
}
