// wolfSSL with nothing but its portable integers, in 16-bit limbs on the AVR.
#define WOLFSSL_SP_MATH_ALL
#define WOLFSSL_SP_NO_MALLOC
#define SP_INT_BITS 1088
#define RSA_MIN_SIZE 1024
#define WC_NO_HARDEN
#ifdef __AVR__
#define SP_WORD_SIZE 16
#define WC_16BIT_CPU
#endif

// There is no operating system.
#define NO_ASN_TIME
#define NO_FILESYSTEM
#define NO_WOLFSSL_MEMORY
#define NO_WRITEV
#define SINGLE_THREADED
#define WOLFCRYPT_ONLY
#define WOLFSSL_NO_SOCK

#include <wolfssl/wolfcrypt/settings.h>
