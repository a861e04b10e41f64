/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * karat::uint<Bits>: an unsigned integer of any whole number of bytes, for
 * C++11 with no standard library. Arithmetic wraps, as for `unsigned`.
 *
 * With the Karat plugin, +, - and * are the kernels of karat.h, and the
 * ordering of two numbers is a borrow. Shifts take a time that depends on the
 * count, and everything else is written without a branch on a value.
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

  explicit operator bool() const {
    uint8_t any = 0;
    for (size_t i = 0; i < size; i++)
      any |= bytes[i];
    return any != 0;
  }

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
    for (size_t i = size; i-- > 0;)
      bytes[i] =
          static_cast<uint8_t>(pair_at(i - count / 8 - 1) << count % 8 >> 8);
    return *this;
  }
  uint &operator>>=(unsigned count) {
    for (size_t i = 0; i < size; i++)
      bytes[i] = static_cast<uint8_t>(pair_at(i + count / 8) >> count % 8);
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
    uint unused;
    return karat_sub(unused.bytes, a.bytes, b.bytes, size) & 1;
  }
  friend bool operator>(const uint &a, const uint &b) { return b < a; }
  friend bool operator<=(const uint &a, const uint &b) { return !(b < a); }
  friend bool operator>=(const uint &a, const uint &b) { return !(a < b); }

private:
  template <unsigned From> void assign(const uint<From> &other) {
    for (size_t i = 0; i < size; i++)
      bytes[i] = i < From / 8 ? other.bytes[i] : 0;
  }

  /* Bytes i and i + 1, with zeros on both sides of the number. */
  unsigned pair_at(size_t i) const {
    size_t next = i + 1;
    return (i < size ? bytes[i] : 0U) | (next < size ? bytes[next] : 0U) << 8;
  }

  /* Becomes the quotient, a bit at a time, and returns the remainder. */
  uint divide(const uint &divisor) {
    uint rest{}, less;
    for (unsigned i = 0; i < Bits; i++) {
      uint8_t next = karat_add(bytes, bytes, bytes, size);
      karat_addc(rest.bytes, rest.bytes, rest.bytes, next & 1, size);
      uint8_t fits = karat_sub(less.bytes, rest.bytes, divisor.bytes, size) ^ 1;
      karat_cswap(rest.bytes, less.bytes, fits, size);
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

/* Costs as much as a product of two of the wider factor. */
template <unsigned A, unsigned B, typename detail::enable_if<A != B>::type = 0>
uint<A + B> mul_wide(const uint<A> &a, const uint<B> &b) {
  typedef uint<(A > B ? A : B)> wider;
  return uint<A + B>(mul_wide(wider(a), wider(b)));
}

template <unsigned Bits> void cswap(uint<Bits> &a, uint<Bits> &b, bool swap) {
  karat_cswap(a.bytes, b.bytes, swap, Bits / 8);
}

} // namespace karat

#endif /* KARAT_UINT_H */
