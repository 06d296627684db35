/* SPDX-License-Identifier: MIT */

#pragma once

/* What one frame of a snapshot's stack says, by the names of its file and its function. */

#include <stdbool.h>

typedef enum
{
  TDM_TORCH_IN_PYTHON = 1 << 0,
  TDM_TORCH_IN_RUNTIME = 1 << 1, /* PyTorch itself, or Python's own library */
  TDM_TORCH_IN_WRAPPER = 1 << 2, /* code that only passes a call on, or that a compiler wrote */
  TDM_TORCH_IN_PACKAGE = 1 << 3, /* an installed one */
  TDM_TORCH_IN_BACKWARD = 1 << 4,
  TDM_TORCH_IN_OPTIMIZER = 1 << 5,
  TDM_TORCH_IN_CLOSURE = 1 << 6, /* through which an optimizer runs the model */
  TDM_TORCH_IN_FORWARD = 1 << 7,
  TDM_TORCH_IN_LOADING = 1 << 8,
  TDM_TORCH_IN_CAST = 1 << 9,
  TDM_TORCH_IN_WORKSPACE = 1 << 10, /* which cuBLAS takes on first use, and keeps */
  TDM_TORCH_IN_FLUSH = 1 << 11,
  TDM_TORCH_IN_NODE = 1 << 12,     /* of the autograd graph, such as DivBackward0 */
  TDM_TORCH_IN_OPERATOR = 1 << 13, /* such as aten::sum */
} TdmTorchTraits;

TdmTorchTraits tdm_torch_frame_get_traits (const char *file, const char *function, bool has_line);

/* The short name of a node or an operator. */
char *tdm_torch_frame_name_operator (const char *function);
