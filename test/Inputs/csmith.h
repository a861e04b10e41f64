// Stands in for Csmith's own header, so that its programs use the harness.
#include "harness.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>

#define STATIC static
#define FUNC_NAME(name) (safe_##name)
#define LOG_INDEX
#define LOG_EXEC
#define UNDEFINED(value) (value)
#include "safe_math.h"

#define crc32_gentab()
#define transparent_crc(value, name, verbose) note64(value)
#define platform_main_begin()
#define platform_main_end(checksum, verbose) report("checksum")
