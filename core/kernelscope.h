#pragma once

// The whole of Kernelscope::core. Include only this; names in kernelscope::detail are private.

#include "compute/executor.h"
#include "compute/named_arrays.h"
#include "compute/spread.h"
