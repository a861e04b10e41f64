; The form of scalar kernels in IR. scalar.c runs them.
; RUN: %karat-opt -mtriple=avr -mcpu=atmega328p -passes=karat -S %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: %karat-opt -passes=karat -S %t.ll | FileCheck %s
; RUN: %karat-opt -mtriple=avr -passes=karat -karat-mcu=atmega88 -S %s \
; RUN:   | FileCheck %s --check-prefix=RCALL
; RUN: %karat-opt -mtriple=avr -passes=karat -pass-remarks-missed=karat \
; RUN:   -disable-output %s 2>&1 | FileCheck %s --check-prefix=NAMELESS
; NAMELESS: left alone: its function has no target-cpu; see -karat-mcu

; CHECK-LABEL: @whole_function(
; CHECK-NEXT: asm sideeffect
; CHECK-NEXT: unreachable
define i64 @whole_function(i32 %a, i32 %b, i64 %c) {
  %x = zext i32 %a to i64
  %y = zext i32 %b to i64
  %p = mul i64 %x, %y
  %s = add i64 %p, %c
  ret i64 %s
}

; CHECK-LABEL: @any_registers(
; CHECK: asm "{{.*}}mul ${1}, ${2}{{.*}}", "=r,r,r,~{r0},~{r1},~{sreg}"(i8 %a, i8 %b)
define void @any_registers(i8 %a, i8 %b, ptr %out) {
  %p = mul i8 %a, %b
  store i8 %p, ptr %out
  ret void
}

; The sum stays in its registers from one product to the next.
; CHECK-LABEL: @fused(
; CHECK-NOT: add i32
; CHECK: asm "; karat\0Acall $8", "={r23r22},={r25r24},{r23r22},{r25r24},{{.*}} @[[MAC:__karat_32x32_[0-9a-f]+]])
; CHECK-NOT: add i32
; CHECK: asm "; karat\0Acall $8", {{.*}} @[[MAC]])
; CHECK-NOT: add i32
; CHECK: store
; RCALL: asm "; karat\0Arcall $8"
define void @fused(i32 %a, i32 %b, i32 %c, i32 %d, ptr %out) {
  %p = mul i32 %a, %b
  %q = mul i32 %c, %d
  %s = add i32 %p, %q
  %t = add i32 %s, %a
  store i32 %t, ptr %out
  ret void
}

; Bits that were unused are no longer computed, so `nuw` has to go.
; CHECK-LABEL: @stale_flags(
; CHECK: %s = sub i64
define i64 @stale_flags(i64 %a, i64 %b, i64 %c) {
  %p = mul i64 %a, %b
  %x = xor i64 %p, %c
  %s = sub nuw i64 %x, %c
  %low = and i64 %s, 65535
  ret i64 %low
}

; CHECK-LABEL: @left_alone(
; CHECK-NEXT: udiv i32 %a, %b
; CHECK-NEXT: sdiv i32 %q, -16
; CHECK-NEXT: mul i32 %r, 1024
; CHECK-NEXT: @llvm.fshl
define i32 @left_alone(i32 %a, i32 %b) {
  %q = udiv i32 %a, %b
  %r = sdiv i32 %q, -16
  %s = mul i32 %r, 1024
  %t = call i32 @llvm.fshl.i32(i32 %s, i32 %s, i32 5)
  ret i32 %t
}

; CHECK-LABEL: @smaller_in_libgcc(
; CHECK-NEXT: udiv i64 %a, 1000
; CHECK-NEXT: mul i64 %q, %a
define i64 @smaller_in_libgcc(i64 %a) minsize optsize {
  %q = udiv i64 %a, 1000
  %p = mul i64 %q, %a
  ret i64 %p
}

; CHECK: define linkonce_odr hidden void @[[MAC]]() {{.*}} comdat
