/* SPDX-License-Identifier: MIT */

#pragma once

/* Memory snapshots of PyTorch's caching allocator. See docs/pytorch.md. */

#include "build/tdm-load.h"
#include "tdm-source.h"
#include "tdm-trace.h"

/* Takes @source. */
TdmTrace *tdm_pytorch_read (TdmSource *source, const TdmLoad *load);
