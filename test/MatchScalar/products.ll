; RUN: %karat-opt -mtriple=avr -passes='print<karat>' -disable-output %s | FileCheck %s

; CHECK-LABEL: 'known_bits'
; CHECK-NEXT: %p: u45 = u33 * u12{{$}}
define i64 @known_bits(i32 %a, i32 %b, i64 %c) {
  %x = zext i32 %a to i64
  %y = zext i32 %b to i64
  %sum = add i64 %x, %y
  %z = lshr i64 %c, 52
  %p = mul i64 %sum, %z
  ret i64 %p
}

; CHECK-LABEL: 'mixed_signs'
; CHECK-NEXT: %p: s24 = s16 * u8{{$}}
define i32 @mixed_signs(i32 %a, i8 %b) {
  %x = ashr i32 %a, 16
  %y = zext i8 %b to i32
  %p = mul i32 %x, %y
  ret i32 %p
}

; CHECK-LABEL: 'used_bytes'
; CHECK-NEXT: %p: u24 = u24 * u24{{$}}
define i64 @used_bytes(i64 %a, i64 %b) {
  %p = mul i64 %a, %b
  %low = and i64 %p, 16777215
  ret i64 %low
}

; CHECK-LABEL: 'q15_rounded'
; CHECK-NEXT: %q: u16 = s16 * s16 + 0x4000 >> 15{{$}}
define i16 @q15_rounded(i16 %a, i16 %b) {
  %x = sext i16 %a to i32
  %y = sext i16 %b to i32
  %p = mul i32 %x, %y
  %r = add i32 %p, 16384
  %q = lshr i32 %r, 15
  %t = trunc i32 %q to i16
  ret i16 %t
}

; CHECK-LABEL: 'sum_of_products'
; CHECK-NEXT: %t: u32 = u32^2 + u32 * 0x13 + u32{{$}}
define i32 @sum_of_products(i32 %a, i32 %b, i32 %c) {
  %p = mul i32 %a, %a
  %q = mul i32 -19, %b
  %s = sub i32 %p, %q
  %t = add i32 %c, %s
  ret i32 %t
}

; A product that is used twice is computed once, and is not fused.
; CHECK-LABEL: 'extra_use'
; CHECK-NEXT: %p: u32 = u32 * u32{{$}}
define i32 @extra_use(i32 %a, i32 %b, ptr %out) {
  %p = mul i32 %a, %b
  store i32 %p, ptr %out
  %s = add i32 %p, %a
  ret i32 %s
}

; CHECK-LABEL: 'overlapping_or'
; CHECK-NEXT: %p: u32 = u32 * u32{{$}}
define i32 @overlapping_or(i32 %a, i32 %b) {
  %p = mul i32 %a, %b
  %s = or i32 %p, %a
  ret i32 %s
}

; CHECK-LABEL: 'wide_sum'
; CHECK-NEXT: %p: u128 = u128 * u128{{$}}
define i128 @wide_sum(i128 %a, i128 %b) {
  %p = mul i128 %a, %b
  %s = add i128 %p, %a
  ret i128 %s
}

; CHECK-LABEL: 'left_alone'
; CHECK-NEXT: %shift: left alone: the back end makes it a shift
; CHECK-NEXT: %lanes: left alone: it multiplies vectors
; CHECK-NEXT: %unused: left alone: its result is not used
; CHECK-NEXT: %step: left alone: the back end makes it an addition
define void @left_alone(i32 %a, <2 x i16> %v, ptr %out) {
entry:
  %shift = mul i32 %a, -8
  store volatile i32 %shift, ptr %out
  %lanes = mul <2 x i16> %v, %v
  store volatile <2 x i16> %lanes, ptr %out
  %unused = mul i32 %a, %a
  %none = and i32 %unused, 0
  store volatile i32 %none, ptr %out
  br label %loop
loop:
  %i = phi i16 [ 0, %entry ], [ %next, %loop ]
  %step = mul i16 %i, 19
  store volatile i16 %step, ptr %out
  %next = add i16 %i, 1
  br label %loop
}
