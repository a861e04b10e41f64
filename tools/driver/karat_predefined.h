/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * The macros that avr-gcc predefines and clang does not. avr-libc and most
 * libraries choose their code by them. karat-cc reads this before each file. */

#pragma clang system_header

#define __WITH_AVRLIBC__ 1

/* The core. */

#if defined __AVR_ATxmega128A1__ || defined __AVR_ATxmega128A1U__ ||           \
    defined __AVR_ATxmega128A4U__ || __AVR_ARCH__ == 107
#undef __AVR_2_BYTE_PC__
#define __AVR_3_BYTE_PC__ 1
#define __AVR_HAVE_EIJMP_EICALL__ 1
#endif

#if defined __AVR_ATA5795__ || defined __AVR_ATmega808__ ||                    \
    defined __AVR_ATmega809__ || defined __AVR_ATtiny202__ ||                  \
    defined __AVR_ATtiny204__ || defined __AVR_ATtiny212__ ||                  \
    defined __AVR_ATtiny214__ || defined __AVR_ATtiny402__ ||                  \
    defined __AVR_ATtiny404__ || defined __AVR_ATtiny406__ ||                  \
    defined __AVR_ATtiny412__ || defined __AVR_ATtiny414__ ||                  \
    defined __AVR_ATtiny416__ || defined __AVR_ATtiny417__ ||                  \
    defined __AVR_ATtiny804__ || defined __AVR_ATtiny806__ ||                  \
    defined __AVR_ATtiny807__ || defined __AVR_ATtiny814__ ||                  \
    defined __AVR_ATtiny816__ || defined __AVR_ATtiny817__
#undef __AVR_HAVE_JMP_CALL__
#endif

#if __AVR_ARCH__ == 102 || __AVR_ARCH__ == 103
#undef __AVR_HAVE_ELPM__
#undef __AVR_HAVE_ELPMX__
#endif

#if __AVR_ARCH__ > 100
#define __AVR_XMEGA__ 1
#endif
#ifdef __AVR_HAVE_MUL__
#define __AVR_ENHANCED__ 1
#endif
#if defined __AVR_HAVE_JMP_CALL__ || defined __AVR_XMEGA__
#define __AVR_MEGA__ 1
#endif
#ifdef __AVR_HAVE_ELPM__
#define __AVR_HAVE_RAMPZ__ 1
#endif
#if __AVR_ARCH__ == 105 || __AVR_ARCH__ == 107
#define __AVR_HAVE_RAMPD__ 1
#define __AVR_HAVE_RAMPX__ 1
#define __AVR_HAVE_RAMPY__ 1
#endif

#if __AVR_ARCH__ >= 100
#define __AVR_SFR_OFFSET__ 0x0
#else
#define __AVR_SFR_OFFSET__ 0x20
#endif

#if defined __AVR_AT90S2313__ || defined __AVR_AT90S2323__ ||                  \
    defined __AVR_AT90S2333__ || defined __AVR_AT90S2343__ ||                  \
    defined __AVR_AT90S4433__ || defined __AVR_ATtiny13__ ||                   \
    defined __AVR_ATtiny13A__ || defined __AVR_ATtiny22__ ||                   \
    defined __AVR_ATtiny2313__ || defined __AVR_ATtiny2313A__ ||               \
    defined __AVR_ATtiny24__ || defined __AVR_ATtiny24A__ ||                   \
    defined __AVR_ATtiny25__ || defined __AVR_ATtiny26__ ||                    \
    defined __AVR_ATtiny261__ || defined __AVR_ATtiny261A__
#define __AVR_HAVE_8BIT_SP__ 1
#define __AVR_SP8__ 1
#else
#define __AVR_HAVE_16BIT_SP__ 1
#define __AVR_HAVE_SPH__ 1
#endif

/* The built-in functions, which Dialect.so declares. */

#define __BUILTIN_AVR_DELAY_CYCLES 1
#define __BUILTIN_AVR_NOP 1
#define __BUILTIN_AVR_SEI 1
#define __BUILTIN_AVR_CLI 1
#define __BUILTIN_AVR_SLEEP 1
#define __BUILTIN_AVR_WDR 1
#define __BUILTIN_AVR_SWAP 1
#ifdef __AVR_HAVE_MUL__
#define __BUILTIN_AVR_FMUL 1
#define __BUILTIN_AVR_FMULS 1
#define __BUILTIN_AVR_FMULSU 1
#endif

/* clang passes a struct by value, but its va_arg expects a pointer to one.
 * A va_list just points at the next argument, and there is no padding. */
#define __builtin_va_arg(list, ...)                                            \
  ((void)0, *(__typeof__(__builtin_va_arg(                                     \
                list, __VA_ARGS__)) *)(void *)((*(char **)&(list) +=           \
                                                sizeof(__VA_ARGS__)) -         \
                                               sizeof(__VA_ARGS__)))
