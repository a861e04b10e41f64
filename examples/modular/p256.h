#ifndef KARAT_EXAMPLE_P256_H
#define KARAT_EXAMPLE_P256_H

#include <stdbool.h>
#include <stdint.h>

// Key agreement on P-256, in constant time: `shared` gets the x of `secret`
// times the point (x, y). All have their highest byte first, as in SEC 1. It
// fails if the point is not on the curve, or if the secret is zero or is not
// below the curve's order.
bool p256_agree(uint8_t shared[32], const uint8_t secret[32],
                const uint8_t x[32], const uint8_t y[32]);

#endif
