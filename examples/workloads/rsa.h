// The operands of an RSA encryption of 1,024 bits, from the input.
#ifndef KARAT_RSA_H
#define KARAT_RSA_H

#include "workload.h"

#include <string.h>

enum { RSA_BYTES = 128 };

struct rsa {
  uint8_t modulus[RSA_BYTES], message[RSA_BYTES], exponent[3];
};

static inline void rsa_read(struct rsa *job, const uint8_t *input) {
  memcpy(job->modulus, input, RSA_BYTES);
  memcpy(job->message, input + RSA_BYTES, RSA_BYTES);
  memcpy(job->exponent, "\1\0\1", 3);
  job->modulus[0] |= 0x80;
  job->modulus[RSA_BYTES - 1] |= 1;
  job->message[0] &= 0x7f;
}

// The message has been replaced by its encryption.
static inline void rsa_write(const struct rsa *job, uint8_t *output) {
  for (int i = 0; i < RSA_BYTES; i++)
    output[i % OUTPUT_BYTES] ^= job->message[i];
}

#endif
