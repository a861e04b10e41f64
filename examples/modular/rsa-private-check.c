// Returns 0 if the signature is right.
#include "rsa-private.h"
#include "vectors.h"

#include <string.h>

// RSA Laboratories' pkcs1v15sign-vectors.txt, example 15.1. The key is in the
// order of rsa_private_key.
static const char key_text[5][2 * RSA_PRIME_BYTES + 1] PROGMEM = {
    "f44f5e4246391f482b2f5296e3602eb34aa136427710f7c0416d403fd69d4b29"
    "130cfebef34e885abdb1a8a0a5f0e9b5c33e1fc3bfc285b1ae17e40cc67a1913"
    "dd563719815ebaf8514c2a7aa0018e63b6c631dc315a46235716423d11ff5803"
    "4e610645703606919f5c7ce2660cd148bd9efc123d9c54b6705590d006cfcf3f",
    "ed102acdb26871534d1c414ecad9a4d732fe95b10eea370da62f05de2c393b1a"
    "633303ea741b6b3269c97f704b352702c9ae79922f7be8d10db67f026a8145de"
    "41b30c0a42bf923bac5f7504c248604b9faa57ed6b3246c6ba158e36c644f8b9"
    "548fcf4f07e054a56f768674054440bc0dcbbc9b528f64a01706e05b0b91106f",
    "e9d49841e0e0a6ad0d517857133e36dc72c1bdd90f9174b52e26570f373640f1"
    "c185e7ea8e2ed7f1e4ebb951f70a58023633b0097aec67c6dcb800fc1a67f9bb"
    "0563610f08ebc8746ad129772136eb1ddaf46436450d318332a84982fe5d28db"
    "e5b3e912407c3e0e03100d87d436ee409eec1cf85e80aba079b2e6106b97bced",
    "6827924a85e88b55ba00f8219128bd3724c6b7d1dfe5629ef197925fecaff5ed"
    "b9cdf3a7befd8ea2e8dd3707138b3ff87c3c39c57f439e562e2aa805a39d7cd7"
    "9966d2ece7845f1dbc16bee99999e4d0bf9eeca45fcda8a8500035fe6b5f03bc"
    "2f6d1bfc4d4d0a3723961af0cdce4a01eec82d7f5458ec19e71b90eeef7dff61",
    "57b73888d183a99a6307422277551a3d9e18adf06a91e8b55ceffef9077c8496"
    "948ecb3b16b78155cb2a3a57c119d379951c010aa635edcf62d84c5a122a8d67"
    "ab5fa9e5a4a8772a1e943bafc70ae3a4c1f0f3a4ddffaefd1892c8cb33bb0d0b"
    "9590e963a69110fb34db7b906fc4ba2836995aac7e527490ac952a02268a4f18"};
static const char signature_text[] PROGMEM =
    "b75a5466b65d0f300ef53833f2175c8a347a3804fc63451dc902f0b71f908345"
    "9ed37a5179a3b723a53f1051642d77374c4c6c8dbb1ca20525f5c9f32db77695"
    "3556da31290e22197482ceb69906c46a758fb0e7409ba801077d2a0a20eae7d1"
    "d6d392ab4957e86b76f0652d68b83988a78f26e11172ea609bf849fbbd78ad7e"
    "dce21de662a081368c040607cee29db0627227f44963ad171d2293b633a392e3"
    "31dca54fe3082752f43f63c161b447a4c65a6875670d5f6600fcc860a1caeb0a"
    "88f8fdec4e564398a5c46c87f68ce07001f6213abe0ab5625f87d19025f08d81"
    "dac7bd4586bc9382191f6d2880f6227e5df3eed21e7792d249480487f3655261";
// The end of the padded message: a zero, the DER that names SHA-1, and the
// digest.
static const char digest_text[] PROGMEM =
    "003021300906052b0e03021a05000414"
    "874d46fd3ee3a4c3f4d2ca9c2db3fa9e0582ba8b";

int main(void) {
  rsa_private_key key;
  uint8_t message[2 * RSA_PRIME_BYTES], right[sizeof message];
  for (uint8_t i = 0; i < 5; i++)
    number_from_hex((uint8_t *)&key + i * RSA_PRIME_BYTES, key_text[i],
                    RSA_PRIME_BYTES);
  memset(message, 0xff, sizeof message);
  message[sizeof message - 1] = 0;
  message[sizeof message - 2] = 1;
  number_from_hex(message, digest_text, sizeof digest_text / 2);
  number_from_hex(right, signature_text, sizeof right);
  rsa_private(message, &key, message);
  return memcmp(message, right, sizeof right) != 0;
}
