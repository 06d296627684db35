/* SPDX-License-Identifier: MIT */

#include "tdm-open.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "build/tdm-load.h"
#include "pytorch/tdm-pickle.h"
#include "pytorch/tdm-pytorch.h"
#include "tdm-rmv.h"
#include "vma/tdm-vma.h"

typedef struct
{
  TdmRecognizeFunc recognizes;
  TdmTrace *(*read) (TdmSource *source, const TdmLoad *load);
  bool is_precious; /* whatever starts so, even if it does not open */
} Format;

static const Format formats[] = {
  { tdm_rmv_recognizes, tdm_rmv_read, true },
  { tdm_pickle_recognizes, tdm_pytorch_read, true },
  { tdm_vma_recognizes, tdm_vma_read, false },
};

static const struct
{
  const char *magic;
  const char *cause;
  size_t offset;
} impostors[] = {
  { "version https://git-lfs",
    N_ ("It is a Git LFS pointer, not the trace itself; fetch it with “git lfs pull”") },
  { "PK\003\004", N_ ("It is a zip archive; unpack it first") },
  { "7z\274\257", N_ ("It is a 7z archive; unpack it first") },
  { "\3757zXZ", N_ ("It is compressed with xz; unpack it first") },
  { "BZh", N_ ("It is compressed with bzip2; unpack it first") },
  { "\004\"M\030", N_ ("It is compressed with lz4; unpack it first") },
  { "Rar!", N_ ("It is a RAR archive; unpack it first") },
  { "ustar", N_ ("It is a tar archive; unpack it first"), 257 },
  { "B00P", N_ ("It is a Radeon GPU Profiler profile, not a memory trace") },
};

static const Format *
find_format (const char *start)
{
  for (size_t i = 0; i < G_N_ELEMENTS (formats); i++)
    if (formats[i].recognizes (start))
      return &formats[i];
  return NULL;
}

static bool
could_be_trace (const char *start)
{
  return find_format (start) != NULL;
}

static const Format *
identify (const TdmSource *source, GError **error)
{
  const char *cause = _ (TDM_NOT_A_TRACE);
  char start[512] = "";

  if (source->size == 0)
    cause = source->cut ? _ ("It is compressed, and cut short") : _ ("The file is empty");
  else if (!tdm_source_read (source, 0, start, MIN (source->size, sizeof start - 1)))
    cause = _ ("The file cannot be read");
  else if (could_be_trace (start))
    return find_format (start);
  for (size_t i = 0; i < G_N_ELEMENTS (impostors); i++)
    if (g_str_has_prefix (start + impostors[i].offset, impostors[i].magic))
      cause = _ (impostors[i].cause);
  tdm_fail (error, TDM_ERROR_UNREADABLE, "%s", cause);
  return NULL;
}

TdmTrace *
tdm_trace_load (const TdmLoad *load)
{
  g_autoptr (TdmSource) source = tdm_source_open (load->path, could_be_trace, load->cancellable, load->error);
  const Format *format = source != NULL ? identify (source, load->error) : NULL;
  g_autoptr (TdmTrace) trace = format != NULL ? format->read (g_steal_pointer (&source), load) : NULL;

  return trace != NULL && tdm_load_check_device (load, MAX (trace->origin.devices, 1))
             ? g_steal_pointer (&trace)
             : NULL;
}

TdmTrace *
tdm_trace_open (const char *path, TdmProgressFunc progress, void *progress_data, GCancellable *cancellable,
                GError **error)
{
  return tdm_trace_load (&(TdmLoad){ path, cancellable, progress, progress_data, error });
}

static bool
is_trace (const char *path)
{
  g_autoptr (TdmSource) source =
      g_file_test (path, G_FILE_TEST_IS_REGULAR) ? tdm_source_open (path, could_be_trace, NULL, NULL) : NULL;
  const Format *format = source != NULL ? identify (source, NULL) : NULL;
  g_autoptr (TdmTrace) trace = format != NULL && !format->is_precious
                                   ? format->read (g_steal_pointer (&source), &(TdmLoad){ path })
                                   : NULL;

  return format != NULL && (format->is_precious || trace != NULL);
}

bool
tdm_trace_check_output (const TdmTrace *self, const char *path, GError **error)
{
  GStatBuf own;
  GStatBuf other;

  if (g_stat (self->path, &own) == 0 && g_stat (path, &other) == 0 && own.st_dev == other.st_dev
      && own.st_ino == other.st_ino)
    return tdm_fail (error, TDM_ERROR_INVALID, _ ("That would overwrite the trace itself"));
  return !is_trace (path) || tdm_fail (error, TDM_ERROR_INVALID, _ ("That would overwrite another trace"));
}
