; RUN: %karat-opt -passes=karat -karat-mcu=atmega1284p -pass-remarks=karat \
; RUN:   -pass-remarks-missed=karat %s -S 2>&1 | FileCheck %s
target triple = "avr"

; CHECK-DAG: multiplication left alone: its type has more than 65536 bits
; CHECK-DAG: u4096 = u4096 * u4096: {{.*}}over calls{{.*}} proved
; CHECK-DAG: u4104 = u4104 * u4104 left alone: a width of 4104 bits is outside 1 to 4096

; CHECK-LABEL: @widest(
; CHECK-NOT: = mul
define void @widest(ptr noalias %r, ptr %a, ptr %b) {
  %x = load i4096, ptr %a, align 1
  %y = load i4096, ptr %b, align 1
  %p = mul i4096 %x, %y
  store i4096 %p, ptr %r, align 1
  ret void
}

; CHECK-LABEL: @too_wide(
; CHECK: = mul i4104
define void @too_wide(ptr noalias %r, ptr %a, ptr %b) {
  %x = load i4104, ptr %a, align 1
  %y = load i4104, ptr %b, align 1
  %p = mul i4104 %x, %y
  store i4104 %p, ptr %r, align 1
  ret void
}

; Analysing this one would take minutes, so it is left at once.
define i8000000 @enormous(i8000000 %x, i8000000 %y) {
  %p = mul i8000000 %x, %y
  ret i8000000 %p
}
