// Returns 0, or the number of the first vector that fails.
#include "p256.h"
#include "vectors.h"

#include <string.h>

// NIST's CAVP vectors, KASValidityTest_ECCStaticUnified_NOKC_ZZOnly_resp.fax,
// [EC - SHA256], the first four: the secret, the point and the shared value.
// One has none, as its point is not on the curve.
static const char vectors[][4][65] PROGMEM = {
    {"d18944fa9c790c73f9ae0e1bf60d43c455566956b5129ab46d81717a79f4ac41",
     "202d3ce22f0820187aed2487e53f4130e5cd079ed17af81660a3fb98989368a9",
     "3908e29a553d01231b6039582fda6360cf1da617bfe51ba4c228d3951f8c6027",
     "4a0eea8af2e2ad7e0ed880f40e0332b9837ab9622069a87c64b0581ee92409ca"},
    {"35004ee1cc1d4f8d3f1f6600db6f0b7889eeae270e8857fd22a4cf16ad44bb2c",
     "0aef1f68ddf95f42ffce841350277728eb2de17796b5b84ffcbcb9fa91e6cd3d",
     "b422cbbb6fa56856c0dc423a936a5a735eb099b3f3232ebe6af6176adadcf130", ""},
    {"8b3636413132251416a27c3378c4d9e4ca6aa13d56ec43ac369d8bdb0f636c40",
     "b70d880ebfdfaa9e3dcd5ca817cf6ce523d04cdfff261fb253900ec2f3f6f9d6",
     "c1ec70c7211ac4a47ba7d662b01ba8d65af17f0d509e7dceef24795d7fc6c052",
     "4cb7eb9b97625c59def17c05ff58e666f75d156c360212bd43fc96324f97b028"},
    {"4de4ec8cde08515f4c244942deb1de075af8241da6a41e6ebb4e33bf362d6c51",
     "adc5cd3afc4e95f112f5d4ee46f89cfedfe3a3ce25a4a2c37f295440b76c59d2",
     "e32c74d3fbf7890ab0cefb8960d10c24e4e695a43ff220823ee669f6a016c546",
     "6d8c1b1ac45e4b0b371185e13de0d45c0f365b27d9da6e94d0bf3a4cb70e2d8a"}};

int main(void) {
  for (uint8_t i = 0; i < sizeof vectors / sizeof *vectors; i++) {
    uint8_t secret[32], x[32], y[32], shared[32];
    from_hex(secret, vectors[i][0], 32);
    from_hex(x, vectors[i][1], 32);
    from_hex(y, vectors[i][2], 32);
    bool valid = pgm_read_byte(vectors[i][3]);
    if (p256_agree(shared, secret, x, y) != valid)
      return i + 1;
    from_hex(x, vectors[i][3], 32);
    if (valid && memcmp(shared, x, 32) != 0)
      return i + 1;
  }
  return 0;
}
