// Returns 0 if the sum is right.
#include "dot.h"

int main(void) {
  static const int32_t a[] = {2000000000, -3, 70000, -2147483647};
  static const int32_t b[] = {3, 1000000007, 70000, -2};
  return dot(a, b, 4) != 12194967273;
}
