/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * karat::uint<Bits>: an unsigned integer of any whole number of bytes, for
 * C++11 with no standard library. Arithmetic wraps, as for `unsigned`.
 *
 * karat::residue<Bits, Modulus>: such a number modulo a constant.
 *
 * With the Karat plugin, arithmetic and comparisons are the kernels of karat.h.
 * Shifts take a time that depends on the count, and everything else is written
 * without a branch on a value.
 */

#ifndef KARAT_UINT_H
#define KARAT_UINT_H

#include "karat.h"

namespace karat {
namespace detail {

template <bool Condition> struct enable_if {};
template <> struct enable_if<true> {
  typedef int type;
};

/* Has a type for the built-in integers alone: the one that they promote to. */
template <class T, bool IsClass = __is_class(T), class = int>
struct promoted {};
template <class T>
struct promoted<T, false, decltype(static_cast<int>(T() << 0))> {
  typedef decltype(T() << 0) type;
};

} // namespace detail

template <unsigned Bits> class uint {
  static_assert(Bits > 0 && Bits % 8 == 0, "karat::uint is whole bytes");

public:
  static constexpr size_t size = Bits / 8;
  /* Lowest first, as karat.h takes them. */
  uint8_t bytes[size];

  /* As for `unsigned`, `uint x;` has no value and `uint x{};` is zero. */
  uint() = default;

  /* A negative value wraps. */
  template <class T, class Promoted = typename detail::promoted<T>::type>
  uint(T value) {
    Promoted rest = value;
    for (size_t i = 0; i < size; i++) {
      bytes[i] = static_cast<uint8_t>(rest);
      rest >>= 8;
    }
  }

  /* Widening is implicit, and cutting explicit. */
  template <unsigned From, typename detail::enable_if<(From < Bits)>::type = 0>
  uint(const uint<From> &other) {
    assign(other);
  }
  template <unsigned From, typename detail::enable_if<(From > Bits)>::type = 0>
  explicit uint(const uint<From> &other) {
    assign(other);
  }

  explicit operator bool() const { return ~karat_is_zero(bytes, size) & 1; }

  /* The lowest bytes. */
  template <class T, class = typename detail::promoted<T>::type>
  explicit operator T() const {
    unsigned long long low = 0;
    for (size_t i = sizeof(T) < size ? sizeof(T) : size; i-- > 0;)
      low = low << 8 | bytes[i];
    return static_cast<T>(low);
  }

  uint &operator+=(const uint &b) {
    karat_add(bytes, bytes, b.bytes, size);
    return *this;
  }
  uint &operator-=(const uint &b) {
    karat_sub(bytes, bytes, b.bytes, size);
    return *this;
  }
  uint &operator*=(const uint &b) { return *this = *this * b; }
  uint &operator/=(const uint &b) { return *this = *this / b; }
  uint &operator%=(const uint &b) { return *this = *this % b; }
  uint &operator&=(const uint &b) {
    for (size_t i = 0; i < size; i++)
      bytes[i] &= b.bytes[i];
    return *this;
  }
  uint &operator|=(const uint &b) {
    for (size_t i = 0; i < size; i++)
      bytes[i] |= b.bytes[i];
    return *this;
  }
  uint &operator^=(const uint &b) {
    for (size_t i = 0; i < size; i++)
      bytes[i] ^= b.bytes[i];
    return *this;
  }

  /* A count of Bits or more gives zero. */
  uint &operator<<=(unsigned count) {
    karat_shl(bytes, bytes, count, size);
    return *this;
  }
  uint &operator>>=(unsigned count) {
    karat_shr(bytes, bytes, count, size);
    return *this;
  }

  uint &operator++() {
    karat_addword(bytes, bytes, 1, size);
    return *this;
  }
  uint &operator--() {
    karat_subword(bytes, bytes, 1, size);
    return *this;
  }
  uint operator++(int) {
    uint before = *this;
    ++*this;
    return before;
  }
  uint operator--(int) {
    uint before = *this;
    --*this;
    return before;
  }

  uint operator+() const { return *this; }
  uint operator-() const { return uint{} - *this; }
  uint operator~() const {
    uint r;
    for (size_t i = 0; i < size; i++)
      r.bytes[i] = static_cast<uint8_t>(~bytes[i]);
    return r;
  }

  friend uint operator+(const uint &a, const uint &b) {
    uint r;
    karat_add(r.bytes, a.bytes, b.bytes, size);
    return r;
  }
  friend uint operator-(const uint &a, const uint &b) {
    uint r;
    karat_sub(r.bytes, a.bytes, b.bytes, size);
    return r;
  }
  friend uint operator*(const uint &a, const uint &b) {
    uint r;
    karat_mullo(r.bytes, a.bytes, b.bytes, size);
    return r;
  }
  /* Dividing by zero gives all ones, and leaves a as the remainder. */
  friend uint operator/(uint a, const uint &b) {
    a.divide(b);
    return a;
  }
  friend uint operator%(uint a, const uint &b) { return a.divide(b); }
  friend uint operator&(uint a, const uint &b) { return a &= b; }
  friend uint operator|(uint a, const uint &b) { return a |= b; }
  friend uint operator^(uint a, const uint &b) { return a ^= b; }
  friend uint operator<<(uint a, unsigned count) { return a <<= count; }
  friend uint operator>>(uint a, unsigned count) { return a >>= count; }

  friend bool operator==(const uint &a, const uint &b) { return !(a ^ b); }
  friend bool operator!=(const uint &a, const uint &b) { return !(a == b); }
  friend bool operator<(const uint &a, const uint &b) {
    return karat_less(a.bytes, b.bytes, size) & 1;
  }
  friend bool operator>(const uint &a, const uint &b) { return b < a; }
  friend bool operator<=(const uint &a, const uint &b) { return !(b < a); }
  friend bool operator>=(const uint &a, const uint &b) { return !(a < b); }

private:
  template <unsigned From> void assign(const uint<From> &other) {
    for (size_t i = 0; i < size; i++)
      bytes[i] = i < From / 8 ? other.bytes[i] : 0;
  }

  /* Becomes the quotient, a bit at a time, and returns the remainder. */
  uint divide(const uint &divisor) {
    uint rest{}, less;
    for (unsigned i = 0; i < Bits; i++) {
      uint8_t next = karat_add(bytes, bytes, bytes, size);
      karat_addc(rest.bytes, rest.bytes, rest.bytes, next & 1, size);
      uint8_t fits = karat_sub(less.bytes, rest.bytes, divisor.bytes, size) ^ 1;
      karat_cmov(rest.bytes, less.bytes, fits, size);
      bytes[0] |= fits;
    }
    return rest;
  }
};

#if __cplusplus < 201703L
template <unsigned Bits> constexpr size_t uint<Bits>::size;
#endif

/* The whole product. */
template <unsigned Bits>
uint<2 * Bits> mul_wide(const uint<Bits> &a, const uint<Bits> &b) {
  uint<2 * Bits> r;
  karat_mul(r.bytes, a.bytes, b.bytes, Bits / 8);
  return r;
}

template <unsigned Bits> uint<2 * Bits> sqr_wide(const uint<Bits> &a) {
  uint<2 * Bits> r;
  karat_sqr(r.bytes, a.bytes, Bits / 8);
  return r;
}

template <unsigned A, unsigned B, typename detail::enable_if<A != B>::type = 0>
uint<A + B> mul_wide(const uint<A> &a, const uint<B> &b) {
  uint<A + B> r;
  karat_mul_mixed(r.bytes, a.bytes, A / 8, b.bytes, B / 8);
  return r;
}

template <unsigned Bits> void cswap(uint<Bits> &a, uint<Bits> &b, bool swap) {
  karat_cswap(a.bytes, b.bytes, swap, Bits / 8);
}

/* Modulus is a constant array, lowest byte first, and is at least 2:
 *
 *     const uint8_t p[4] = {0xfb, 0xff, 0xff, 0xff};
 *     typedef karat::residue<32, p> element;
 */
template <unsigned Bits, const uint8_t (&Modulus)[Bits / 8]> class residue {
public:
  /* `residue x;` has no value and `residue x{};` is zero. */
  residue() = default;

  /* Takes the remainder, which costs a product. */
  explicit residue(const uint<Bits> &x) : number(1) {
    karat_modmul(number.bytes, number.bytes, x.bytes, Modulus, Bits / 8);
  }

  /* It is below the modulus. */
  const uint<Bits> &value() const { return number; }

  residue &operator+=(const residue &b) { return add(*this, b); }
  residue &operator-=(const residue &b) { return subtract(*this, b); }
  residue &operator*=(const residue &b) { return multiply(*this, b); }
  residue &operator/=(const residue &b) { return *this *= b.inverse(); }
  residue operator+() const { return *this; }
  residue operator-() const { return residue{} - *this; }

  friend residue operator+(const residue &a, const residue &b) {
    residue r;
    r.add(a, b);
    return r;
  }
  friend residue operator-(const residue &a, const residue &b) {
    residue r;
    r.subtract(a, b);
    return r;
  }
  friend residue operator*(const residue &a, const residue &b) {
    residue r;
    r.multiply(a, b);
    return r;
  }
  friend residue operator/(const residue &a, const residue &b) {
    return a * b.inverse();
  }
  friend bool operator==(const residue &a, const residue &b) {
    return a.number == b.number;
  }
  friend bool operator!=(const residue &a, const residue &b) {
    return !(a == b);
  }
  friend void cswap(residue &a, residue &b, bool swap) {
    karat::cswap(a.number, b.number, swap);
  }

  residue squared() const {
    residue r;
    karat_modsqr(r.number.bytes, number.bytes, Modulus, Bits / 8);
    return r;
  }

  /* For an odd prime modulus, as is division. Zero gives zero. */
  residue inverse() const {
    residue r;
    karat_modinv(r.number.bytes, number.bytes, Modulus, Bits / 8);
    return r;
  }

  /* For an odd modulus. */
  template <unsigned Size> residue pow(const uint<Size> &exponent) const {
    residue r;
    karat_modexp(r.number.bytes, number.bytes, exponent.bytes, Size / 8,
                 Modulus, Bits / 8);
    return r;
  }

private:
  residue &add(const residue &a, const residue &b) {
    karat_modadd(number.bytes, a.number.bytes, b.number.bytes, Modulus,
                 Bits / 8);
    return *this;
  }
  residue &subtract(const residue &a, const residue &b) {
    karat_modsub(number.bytes, a.number.bytes, b.number.bytes, Modulus,
                 Bits / 8);
    return *this;
  }
  residue &multiply(const residue &a, const residue &b) {
    karat_modmul(number.bytes, a.number.bytes, b.number.bytes, Modulus,
                 Bits / 8);
    return *this;
  }

  uint<Bits> number;
};

} // namespace karat

#endif /* KARAT_UINT_H */
