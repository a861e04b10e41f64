#include "rsa.h"

#include <bearssl.h>

void workload(uint8_t *output, const uint8_t *input) {
  static struct rsa job;
  rsa_read(&job, input);
  const br_rsa_public_key key = {job.modulus, RSA_BYTES, job.exponent, 3};
  if (br_rsa_i15_public(job.message, RSA_BYTES, &key))
    rsa_write(&job, output);
}
