// Repairs for devices that simavr lacks. flash.c runs the saving of RAMPZ.
// DEFINE: %{cc} = karat-cc -O2 -S %s -o -
// RUN: %{cc} -mmcu=attiny814 | FileCheck %s --check-prefix=SMALL
// RUN: %{cc} -mmcu=avr128da28 | FileCheck %s --check-prefix=DX
// RUN: %{cc} -mmcu=atxmega128a1 | FileCheck %s --check-prefix=EXTERNAL
// RUN: %{cc} -mmcu=attiny814 --karat-disable=missing-instructions \
// RUN:   | FileCheck %s --check-prefix=STOCK
// RUN: not %{cc} -mmcu=attiny814 --karat-disable=missing 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NAME
// NAME: there is no 'missing'; the choices are {{.*}}missing-instructions

void direct(void), (*indirect)(void);

// SMALL: {{^.}}rcall direct
// STOCK: {{^.}}call direct
// DX: {{^.}}icall
// EXTERNAL: {{^.}}eicall
void calls(void) {
  direct();
  indirect();
}

// SMALL-NOT: 59
// DX-LABEL: __vector_1:
// DX: in r0, 59
// DX: out 59, r0
// EXTERNAL-LABEL: __vector_1:
// EXTERNAL: in r0, 56
// EXTERNAL: in r0, 59
// EXTERNAL-NEXT: push r0
// EXTERNAL-NEXT: clr r0
// EXTERNAL-NEXT: out 56, r0
// EXTERNAL: call direct
// EXTERNAL: pop r0
// EXTERNAL-NEXT: out 59, r0
// EXTERNAL: out 56, r0
// EXTERNAL-NEXT: pop r0
// EXTERNAL-NEXT: out 63, r0
__attribute__((signal)) void __vector_1(void) { direct(); }

#ifdef __AVR_HAVE_RAMPD__
// EXTERNAL-LABEL: far:
// EXTERNAL: elpm
// EXTERNAL-NEXT: out 59, r1
char far(const __flash1 char *p) { return *p; }
#endif
