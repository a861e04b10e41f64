#define MP_16BIT
#define MP_LOW_MEM
#define MP_NO_FILE
#include "rsa.h"

#include <tommath/tommath_private.h>

void workload(uint8_t *output, const uint8_t *input) {
  static struct rsa job;
  mp_int x, e, m, y;
  rsa_read(&job, input);
  if (mp_init_multi(&x, &e, &m, &y, NULL) ||
      mp_from_ubin(&x, job.message, RSA_BYTES) ||
      mp_from_ubin(&e, job.exponent, 3) ||
      mp_from_ubin(&m, job.modulus, RSA_BYTES) ||
      s_mp_exptmod_fast(&x, &e, &m, &y, 0) ||
      mp_to_ubin(&y, job.message, RSA_BYTES, NULL))
    return;
  rsa_write(&job, output);
}
