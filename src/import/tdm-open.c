/* SPDX-License-Identifier: MIT */

#include "tdm-open.h"

#include <glib/gi18n.h>

#include "build/tdm-load.h"
#include "pytorch/tdm-pytorch.h"
#include "tdm-ranks.h"
#include "tdm-rmv.h"
#include "vma/tdm-vma.h"

static const TdmFormat rmv_format = {
  .title = N_ ("Memory traces and crash dumps"),
  .suffixes = { "rmv", "rgd" },
  .recognizes = tdm_rmv_recognizes,
  .read = tdm_rmv_read,
};

static const TdmFormat *const formats[] = { &rmv_format, &tdm_pytorch_format, &tdm_pytorch_page_format,
                                            &tdm_vma_format };

static const struct
{
  const char *magic;
  const char *cause;
  size_t offset;
} impostors[] = {
  { .magic = "version https://git-lfs",
    .cause = N_ ("It is a Git LFS pointer, not the trace itself; fetch it with “git lfs pull”") },
  { .magic = "PK\003\004", .cause = N_ ("It is a zip archive; unpack it first") },
  { .magic = "7z\274\257", .cause = N_ ("It is a 7z archive; unpack it first") },
  { .magic = "\3757zXZ", .cause = N_ ("It is compressed with xz; unpack it first") },
  { .magic = "BZh", .cause = N_ ("It is compressed with bzip2; unpack it first") },
  { .magic = "\004\"M\030", .cause = N_ ("It is compressed with lz4; unpack it first") },
  { .magic = "Rar!", .cause = N_ ("It is a RAR archive; unpack it first") },
  { .magic = "ustar", .cause = N_ ("It is a tar archive; unpack it first"), .offset = 257 },
  { .magic = "B00P", .cause = N_ ("It is a Radeon GPU Profiler profile, not a memory trace") },
};

const TdmFormat *
tdm_get_format (size_t number)
{
  return number < G_N_ELEMENTS (formats) ? formats[number] : NULL;
}

char *
tdm_list_formats (const char *indent)
{
  GString *text = g_string_new (NULL);

  for (size_t i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      g_autofree char *suffixes = g_strjoinv (", .", (char **) formats[i]->suffixes);

      g_string_append_printf (text, "%s%s%s (.%s)", i > 0 ? "\n" : "", indent, _ (formats[i]->title),
                              suffixes);
    }
  return g_string_free (text, FALSE);
}

static const TdmFormat *
find_format (const char *start)
{
  for (size_t i = 0; i < G_N_ELEMENTS (formats); i++)
    if (formats[i]->recognizes (start))
      return formats[i];
  return NULL;
}

static bool
could_be_trace (const char *start)
{
  return find_format (start) != NULL;
}

/* It has the times of operators, and neither segments nor the stacks of tensors. */
static bool
is_profiler_trace (const char *start)
{
  return strstr (start, "\"traceEvents\"") != NULL
         || (strstr (start, "\"schemaVersion\"") != NULL && strstr (start, "\"deviceProperties\"") != NULL);
}

static const TdmFormat *
identify (const TdmSource *source, GError **error)
{
  const char *cause = _ (TDM_NOT_A_TRACE);
  char start[512] = "";

  if (source->size == 0)
    cause = source->cut ? _ ("It is compressed, and cut short") : _ ("The file is empty");
  else if (!tdm_source_read (source, 0, start, MIN (source->size, sizeof start - 1)))
    cause = _ ("The file cannot be read");
  else if (is_profiler_trace (start))
    cause = _ (
        "It is a profiler’s trace, not a memory snapshot. To make one in PyTorch, call torch.cuda.memory._record_memory_history() before the run, and torch.cuda.memory._dump_snapshot(\"run.pickle\") after it");
  /* An indented page starts with the same blanks as a dump may. */
  else if (start[strspn (start, " \t\r\n")] == '<')
    return &tdm_pytorch_page_format;
  else if (could_be_trace (start))
    return find_format (start);
  for (size_t i = 0; i < G_N_ELEMENTS (impostors); i++)
    if (g_str_has_prefix (start + impostors[i].offset, impostors[i].magic))
      cause = _ (impostors[i].cause);
  tdm_fail (error, TDM_ERROR_UNREADABLE, "%s", cause);
  return NULL;
}

TdmTrace *
tdm_trace_load_file (const TdmLoad *load)
{
  g_autoptr (TdmSource) source = tdm_source_open (load->path, could_be_trace, load->cancellable, load->error);
  const TdmFormat *format = source != NULL ? identify (source, load->error) : NULL;

  if (format == NULL)
    return NULL;

  g_autoptr (TdmTrace) trace = format->read (g_steal_pointer (&source), load);

  /* A format without a choice of devices has only device 0. */
  if (trace == NULL || !tdm_load_check_device (load, MAX (trace->origin.devices, 1)))
    return NULL;
  return g_steal_pointer (&trace);
}

TdmTrace *
tdm_trace_load (const TdmLoad *load)
{
  return tdm_load_has_ranks (load) ? tdm_ranks_load (load) : tdm_trace_load_file (load);
}

TdmTrace *
tdm_trace_open (const char *path, TdmProgressFunc progress, void *progress_data, GCancellable *cancellable,
                GError **error)
{
  return tdm_trace_load (&(TdmLoad){
      .path = path,
      .cancellable = cancellable,
      .progress = progress,
      .progress_data = progress_data,
      .error = error,
  });
}
