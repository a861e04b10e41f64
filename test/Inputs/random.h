// The fixed parts of the programs that utils/program_generator.py writes.
#include "harness.h"

#include <stdarg.h>
#include <stdio.h>

#ifdef __AVR__
#include <avr/interrupt.h>
#include <avr/pgmspace.h>
#define FLASH __flash
#else
#define FLASH
#define PROGMEM
#define pgm_read_dword(address) (*(address))
#endif

// C++ has no assignment from another address space.
#ifdef __cplusplus
#define COPY(to, from) __builtin_memcpy(&(to), &(from), sizeof(to))
#else
#define COPY(to, from) ((to) = (from))
#endif

static char text[40];

// Sums its arguments, each of which has a letter for its type.
#define STRUCT_CASE(letter, type)                                              \
  case letter:                                                                 \
    sum += sum_##type(va_arg(list, type));                                     \
    break;
#define DEFINE_GATHER(struct_cases)                                            \
  NOINLINE u64 gather(const char *letters, ...) {                              \
    va_list list;                                                              \
    va_start(list, letters);                                                   \
    u64 sum = 0;                                                               \
    for (; *letters; letters++, sum = sum << 1 | sum >> 63)                    \
      switch (*letters) {                                                      \
      case 'b':                                                                \
      case 'w':                                                                \
        sum += (u16)va_arg(list, int);                                         \
        break;                                                                 \
      case 'l':                                                                \
        sum += va_arg(list, u32);                                              \
        break;                                                                 \
      case 'q':                                                                \
        sum += va_arg(list, u64);                                              \
        break;                                                                 \
        struct_cases                                                           \
      }                                                                        \
    va_end(list);                                                              \
    return sum;                                                                \
  }

#define DEFINE_TABLES(type, a, b, c, d)                                        \
  const FLASH type in_flash[4] = {(type)a, (type)b, (type)c, (type)d};         \
  const FLASH type *const FLASH flash_pointers[4] = {                          \
      in_flash + 2, in_flash, in_flash + 3, in_flash + 1};                     \
  const u32 in_progmem[4] PROGMEM = {d, c, b, a};

// Two objects with constructors and virtual functions.
#define DEFINE_OBJECTS(type, first, second)                                    \
  struct Base {                                                                \
    type state;                                                                \
    Base() : state(draw64()) {}                                                \
    u64 plain(type x, S0 s) { return x ^ sum_S0(s); }                          \
    virtual u64 apply(type x, S0 s) { return first ^ sum_S0(s); }              \
  } base;                                                                      \
  struct Other {                                                               \
    u8 calls = 1;                                                              \
    virtual void count() { calls++; }                                          \
  };                                                                           \
  struct Derived : Other, Base {                                               \
    u64 apply(type x, S0 s) override {                                         \
      count();                                                                 \
      return second + sum_S0(s) + calls;                                       \
    }                                                                          \
  } derived;                                                                   \
  u64 (Base::*volatile methods[2])(type, S0) = {&Base::apply, &Base::plain};   \
  Base *volatile objects[2] = {&base, &derived};

// The handler must always get the value that the main program got.
#define DEFINE_HANDLER(x_type, y_type, expression)                             \
  static volatile x_type handler_x;                                            \
  static volatile y_type handler_y;                                            \
  static volatile u64 handler_expects;                                         \
  static volatile u8 handler_failed;                                           \
  static inline u64 handler_value(void) {                                      \
    x_type x = handler_x;                                                      \
    y_type y = handler_y;                                                      \
    return expression;                                                         \
  }                                                                            \
  HANDLER {                                                                    \
    handler_failed |= handler_value() != handler_expects;                      \
    REARM;                                                                     \
  }                                                                            \
  static void start_interrupts(void) {                                         \
    handler_x = draw64();                                                      \
    handler_y = draw64();                                                      \
    note64(handler_expects = handler_value());                                 \
    START;                                                                     \
  }                                                                            \
  static void stop_interrupts(void) {                                          \
    STOP;                                                                      \
    note64(handler_failed);                                                    \
  }

#ifdef __AVR__
#define HANDLER ISR(TIMER1_OVF_vect)
// However long the handler takes, the program gets its turn.
#define REARM (TCNT1 = -701)
#define START (TCCR1B = 1, TIMSK1 = 1, REARM, __builtin_avr_sei())
#define STOP __builtin_avr_cli()
#else
#define HANDLER void handler(void)
#define REARM
#define START
#define STOP
#endif
