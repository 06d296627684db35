/* SPDX-License-Identifier: MIT */

#pragma once

/* Memory snapshots of PyTorch's caching allocator. See docs/pytorch.md. */

#include "tdm-file-format.h"

extern const TdmFormat tdm_pytorch_format;
extern const TdmFormat tdm_pytorch_page_format;
