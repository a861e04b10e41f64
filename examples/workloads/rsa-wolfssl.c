#include "rsa.h"
#include "wolfssl-options.h"

#include <wolfssl/wolfcrypt/sp_int.h>

void workload(uint8_t *output, const uint8_t *input) {
  static struct rsa job;
  static sp_int x, e, m, y;
  rsa_read(&job, input);
  if (sp_init_multi(&x, &e, &m, &y, NULL, NULL) ||
      sp_read_unsigned_bin(&x, job.message, RSA_BYTES) ||
      sp_read_unsigned_bin(&e, job.exponent, 3) ||
      sp_read_unsigned_bin(&m, job.modulus, RSA_BYTES) ||
      sp_exptmod_nct(&x, &e, &m, &y) ||
      sp_to_unsigned_bin_len(&y, job.message, RSA_BYTES))
    return;
  rsa_write(&job, output);
}
