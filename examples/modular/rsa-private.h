#ifndef KARAT_EXAMPLE_RSA_PRIVATE_H
#define KARAT_EXAMPLE_RSA_PRIVATE_H

#include <stdint.h>

enum { RSA_PRIME_BYTES = 128 };

// A private key of RFC 8017 in its second form, with two primes of 1,024 bits.
// Numbers are stored lowest byte first.
typedef struct {
  struct rsa_factor {
    uint8_t prime[RSA_PRIME_BYTES], exponent[RSA_PRIME_BYTES];
  } p, q;
  // 1 / q modulo p.
  uint8_t coefficient[RSA_PRIME_BYTES];
} rsa_private_key;

// out = in^d modulo p q, in constant time, for `in` below p q. They may be the
// same. This is the bare operation: it pads nothing, and does not check its
// result against faults.
void rsa_private(uint8_t out[2 * RSA_PRIME_BYTES], const rsa_private_key *key,
                 const uint8_t in[2 * RSA_PRIME_BYTES]);

#endif
