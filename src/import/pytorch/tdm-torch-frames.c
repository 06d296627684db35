/* SPDX-License-Identifier: MIT */

#include "tdm-torch-frames.h"

#include <glib.h>
#include <string.h>

#define AUTOGRAD "torch::autograd::"
#define OPERATORS "at::_ops::"
/* The compiler names a file by a hash of this many characters, in a folder that the user may choose. */
#define GENERATED_NAME_LENGTH 52

#define LIST(...) ((const char *const[]){ __VA_ARGS__, NULL })

static bool
contains_any (const char *text, const char *const *parts)
{
  while (*parts != NULL && strstr (text, *parts) == NULL)
    parts++;
  return *parts != NULL;
}

static bool
is_generated (const char *path)
{
  const char *slash = strrchr (path, '/');
  const char *name = slash != NULL ? slash + 1 : path;

  return strspn (name, "abcdefghijklmnopqrstuvwxyz234567") == GENERATED_NAME_LENGTH
         || contains_any (path, LIST ("/torchinductor_", "<eval_with_key>"));
}

static TdmTorchTraits
get_place (const char *path)
{
  bool is_installed = strstr (path, "-packages/") != NULL;

  if (contains_any (path, LIST ("-packages/torch/", "/pytorch/torch/")))
    return TDM_TORCH_IN_RUNTIME;
  if (is_generated (path)
      || contains_any (path,
                       LIST ("/einops/", "-packages/einx/", "-packages/opt_einsum/", "-packages/triton/",
                             "-packages/torch_npu/", "-packages/jaxtyping/", "<@beartype", "<frozen ")))
    return TDM_TORCH_IN_WRAPPER;
  if (!is_installed && contains_any (path, LIST ("/lib/python3", "/lib64/python3")))
    return TDM_TORCH_IN_WRAPPER;
  return is_installed ? TDM_TORCH_IN_PACKAGE : 0;
}

static TdmTorchTraits
get_activity (const char *path, const char *function)
{
  if (g_str_has_suffix (path, "torch/autograd/graph.py"))
    return TDM_TORCH_IN_BACKWARD;
  if (strstr (path, "torch/optim/") != NULL)
    return TDM_TORCH_IN_OPTIMIZER;
  if (strstr (function, "closure") != NULL)
    return TDM_TORCH_IN_CLOSURE;
  if (g_strv_contains (LIST ("_call_impl", "forward"), function))
    return TDM_TORCH_IN_FORWARD;
  if (g_strv_contains (LIST ("_apply", "convert", "load_state_dict", "from_pretrained", "load_tensor",
                             "__init__", "__deepcopy__"),
                       function)
      || contains_any (path, LIST ("torch/serialization.py", "-packages/safetensors/")))
    return TDM_TORCH_IN_LOADING;
  return g_str_equal (function, "empty_cache") ? TDM_TORCH_IN_FLUSH : 0;
}

static TdmTorchTraits
get_native_traits (const char *function)
{
  if (strstr (function, "autograd::Engine") != NULL)
    return TDM_TORCH_IN_BACKWARD;
  if (strstr (function, "cached_cast") != NULL)
    return TDM_TORCH_IN_CAST;
  if (contains_any (function, LIST ("getCurrentCUDABlasHandle", "getCUDABlasLtWorkspace")))
    return TDM_TORCH_IN_WORKSPACE;
  if (strstr (function, "emptyCache") != NULL)
    return TDM_TORCH_IN_FLUSH;
  if (g_str_has_prefix (function, AUTOGRAD) && strstr (function, "::apply(") != NULL)
    return TDM_TORCH_IN_NODE;
  return g_str_has_prefix (function, OPERATORS) && strstr (function, "::call(") != NULL
             ? TDM_TORCH_IN_OPERATOR
             : 0;
}

TdmTorchTraits
tdm_torch_frame_get_traits (const char *file, const char *function, bool has_line)
{
  if (!g_str_has_suffix (file, ".py") && !(*file == '<' && has_line))
    return get_native_traits (function);

  g_autofree char *path = g_strdelimit (g_strdup (file), "\\", '/');

  return TDM_TORCH_IN_PYTHON | get_place (path) | get_activity (path, function);
}

char *
tdm_torch_frame_name_operator (const char *function)
{
  bool is_node = g_str_has_prefix (function, AUTOGRAD);
  const char *end = strstr (function, is_node ? "::apply(" : "::call(");

  /* A function that is written in C++ is the argument of a template. */
  while (end[-1] == '>' || end[-1] == ' ')
    end--;

  const char *start = end;

  while (start > function && start[-1] != ':' && start[-1] != '<')
    start--;
  return g_strdup_printf ("%s%.*s", is_node ? "" : "aten::", (int) (end - start), start);
}
