// Each gets an error that names it, and the compiler ends normally.
// RUN: not karat-cc -mmcu=atmega328p -O0 -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=PLEASE

// CHECK-DAG: error: __builtin_return_address is not supported
void *caller(void) { return __builtin_return_address(0); }
// CHECK-DAG: error: __builtin_frame_address
void *frame(void) { return __builtin_frame_address(0); }
// CHECK-DAG: error: a global register variable is not supported
register char counter __asm__("r2");
void count(void) { counter++; }
// CHECK-DAG: error: a store cannot write to __flash
void store(__flash char *p) { *p = 1; }
// CHECK-DAG: error: a guaranteed tail call is not supported
int again(int x) { __attribute__((musttail)) return again(x); }
// CHECK-DAG: error: AVR has no cycle counter
long long now(void) { return __builtin_readcyclecounter(); }
// CHECK-DAG: error: __builtin_eh_return is not supported
void unwind(void *to) { __builtin_eh_return(0, to); }
// CHECK-DAG: error: 'indirect' is an ifunc
void indirect(void) __attribute__((ifunc("frame")));
// CHECK-DAG: error: priorities of constructors
__attribute__((destructor(200))) void last(void) {}
// CHECK-DAG: error: inline assembly that uses Y cannot also have labels
void jump(void) {
  __asm__ goto("rjmp %l0" : : : "r28" : end);
end:;
}
// CHECK-DAG: error: the C code in this naked function needs a stack frame
__attribute__((naked)) void bare(void) {
  volatile char local[2];
  local[1] = 0;
}
