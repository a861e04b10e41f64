// This file stands in for the LLVM of another clang.
// RUN: clang -shared -fPIC %s -o %t.so
// RUN: not env LD_PRELOAD=%t.so %karat-cc -c %s -o %t.o 2>&1 | FileCheck %s
// CHECK: karat: error: the plugin needs a compiler with LLVM 22, but this one has LLVM 21
void LLVMGetVersion(unsigned *major, unsigned *minor, unsigned *patch) {
  *major = 21;
}
