// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//

#ifndef KARAT_TOOLS_SCALE_H
#define KARAT_TOOLS_SCALE_H

#include <stdint.h>

int32_t scale(int32_t a, int32_t b);

#endif
