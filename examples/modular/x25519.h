#ifndef KARAT_EXAMPLE_X25519_H
#define KARAT_EXAMPLE_X25519_H

#include <stdint.h>

// The function X25519 of RFC 7748, in constant time. It wipes the stack that
// it has used.
void x25519(uint8_t out[32], const uint8_t scalar[32], const uint8_t u[32]);

#endif
