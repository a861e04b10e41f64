// One power for each prime, joined by the Chinese remainder theorem.
#include "rsa-private.h"

#define KARAT_MODEXP_WINDOW 5
#include <karat.h>

#define OUTLINE static __attribute__((noinline))

enum { BYTES = RSA_PRIME_BYTES };
// The most stack that the functions below rsa_private() take.
enum { STACK_BYTES = 5300 };

// r = in^exponent modulo the prime.
OUTLINE void power(uint8_t *r, const uint8_t *in, const struct rsa_factor *f) {
  // Montgomery's reduction divides by 256^BYTES, and his form multiplies by it.
  karat_montred(r, in, f->prime, karat_minv(f->prime), BYTES);
  karat_tomont(r, r, f->prime, BYTES);
  karat_modexp(r, r, f->exponent, BYTES, f->prime, BYTES);
}

// This runs once, so loops will do.
KARAT_FOR_SIZE static void join(uint8_t *out, uint8_t *by_p,
                                const uint8_t *by_q,
                                const rsa_private_key *key) {
  // by_q is below 2p, as both primes have their top bit set.
  const uint8_t *p = key->p.prime;
  karat_cmov(out, by_q, karat_sub(out, by_q, p, BYTES), BYTES);
  karat_modsub(by_p, by_p, out, p, BYTES);
  karat_modmul(by_p, by_p, key->coefficient, p, BYTES);
  karat_mul(out, by_p, key->q.prime, BYTES);
  karat_addword(out + BYTES, out + BYTES, karat_add(out, out, by_q, BYTES),
                BYTES);
}

void rsa_private(uint8_t out[2 * BYTES], const rsa_private_key *key,
                 const uint8_t in[2 * BYTES]) {
  uint8_t halves[2][BYTES];
  power(halves[0], in, &key->p);
  power(halves[1], in, &key->q);
  join(out, halves[0], halves[1], key);
  karat_wipe(halves, sizeof halves);
  karat_wipe_stack(STACK_BYTES);
}
