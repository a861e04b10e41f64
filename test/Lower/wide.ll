; RUN: %karat-opt -mtriple=avr -mcpu=atmega1284p -passes=karat -S %s | FileCheck %s
; RUN: %karat-opt -mtriple=x86_64 -passes=karat -S %s | FileCheck %s --check-prefix=UNTOUCHED
; RUN: %karat-opt -mtriple=avr -mcpu=attiny85 -passes=karat -S %s | FileCheck %s --check-prefix=UNTOUCHED
; UNTOUCHED-NOT: karat
; UNTOUCHED-COUNT-8: = mul
; UNTOUCHED-NOT: karat
; wide-run.test runs all of these forms.

; CHECK-LABEL: @becomes_the_kernel(
; CHECK-NEXT: asm sideeffect
; CHECK-NEXT: unreachable
define void @becomes_the_kernel(ptr noalias %r, ptr %a, ptr %b) {
  %x = load i48, ptr %a
  %y = load i48, ptr %b
  %wx = zext i48 %x to i96
  %wy = zext i48 %y to i96
  %p = mul i96 %wy, %wx
  store i96 %p, ptr %r
  ret void
}

; CHECK-LABEL: @in_place(
; CHECK-NEXT: call {{.*}} @[[APART:__karat_64x64_[0-9a-f]+]](ptr %r, ptr %a, ptr %b)
; CHECK-NEXT: ret void
define void @in_place(ptr %a, ptr %b, ptr noalias %r) {
  %x = load i64, ptr %a
  %y = load i64, ptr %b
  %wx = zext i64 %x to i128
  %wy = zext i64 %y to i128
  %p = mul i128 %wx, %wy
  store i128 %p, ptr %r
  ret void
}

; CHECK-LABEL: @may_overlap(
; CHECK-NOT: @[[APART]]
; CHECK: call {{.*}} @__karat_64x64_{{.*}}(ptr %r, ptr %a, ptr %b)
define void @may_overlap(ptr %a, ptr %b, ptr %r) {
  %x = load i64, ptr %a
  %y = load i64, ptr %b
  %wx = zext i64 %x to i128
  %wy = zext i64 %y to i128
  %p = mul i128 %wx, %wy
  store i128 %p, ptr %r
  ret void
}

; CHECK-LABEL: @memory_changes(
; CHECK: %x = load i64, ptr %a
; CHECK: store i8 0, ptr %a
; CHECK: store i64 %x, ptr %karat.temp
; CHECK: call {{.*}} @[[APART]](ptr %r, ptr %karat.temp, ptr %b)
define void @memory_changes(ptr noalias %a, ptr %b, ptr noalias %r) {
  %x = load i64, ptr %a
  %y = load i64, ptr %b
  store i8 0, ptr %a
  %wx = zext i64 %x to i128
  %wy = zext i64 %y to i128
  %p = mul i128 %wx, %wy
  store i128 %p, ptr %r
  ret void
}

; CHECK-LABEL: @volatile_and_flash(
; CHECK: load volatile i64, ptr %a
; CHECK: load i64, ptr addrspace(1) %b
; CHECK: asm "; karat{{.*}}mul
; CHECK: store volatile i128
define void @volatile_and_flash(ptr %r, ptr %a, ptr addrspace(1) %b) {
  %x = load volatile i64, ptr %a
  %y = load i64, ptr addrspace(1) %b
  %wx = zext i64 %x to i128
  %wy = zext i64 %y to i128
  %p = mul i128 %wx, %wy
  store volatile i128 %p, ptr %r
  ret void
}

; CHECK-LABEL: @square(
; CHECK-NEXT: call {{.*}} @__karat_64x64_{{.*}}(ptr %r, ptr %a)
define void @square(ptr %a, ptr noalias %r) {
  %x = load i64, ptr %a
  %wx = zext i64 %x to i128
  %p = mul i128 %wx, %wx
  store i128 %p, ptr %r
  ret void
}

; CHECK-LABEL: @longer_first(
; CHECK-NEXT: call {{.*}} @__karat_96x32_{{.*}}(ptr %r, ptr %b, ptr %a)
define void @longer_first(ptr %a, ptr %b, ptr noalias %r) {
  %x = load i32, ptr %a
  %y = load i96, ptr %b
  %wx = sext i32 %x to i128
  %wy = zext i96 %y to i128
  %p = mul i128 %wx, %wy
  store i128 %p, ptr %r
  ret void
}

; CHECK-LABEL: @too_wide(
; CHECK: = mul i8192
define void @too_wide(ptr noalias %r, ptr %a, ptr %b) {
  %x = load i8192, ptr %a
  %y = load i8192, ptr %b
  %p = mul i8192 %x, %y
  store i8192 %p, ptr %r
  ret void
}
