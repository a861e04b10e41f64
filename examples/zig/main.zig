//! Checks a product of two `u256` values, and returns 0 if it is right.

export fn mul256(r: *u512, a: *const u256, b: *const u256) void {
    r.* = @as(u512, a.*) * b.*;
}

const x: u256 = (1 << 255) - 19;
const y: u256 = 0x9e3779b97f4a7c15 * ((1 << 192) - 237);

export fn main() c_int {
    var a = x;
    var b = y;
    var product: u512 = undefined;
    // Volatile, so that the compiler cannot work the product out itself.
    var pointer: *const @TypeOf(mul256) = &mul256;
    const multiply: *volatile @TypeOf(pointer) = &pointer;
    multiply.*(&product, &a, &b);
    return @intFromBool(product != @as(u512, x) * y);
}
