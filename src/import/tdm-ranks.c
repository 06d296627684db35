/* SPDX-License-Identifier: MIT */

#include "tdm-ranks.h"

#include <glib/gi18n.h>

#include "pytorch/tdm-pytorch.h"
#include "tdm-open.h"

typedef struct
{
  const TdmLoad *load;
  GPtrArray *paths;
  uint32_t numbers[TDM_MAX_DEVICES]; /* ascending, one for each path */
  uint64_t devices;
  guint n_read;
} Ranks;

bool
tdm_load_has_ranks (const TdmLoad *load)
{
  return (load->more_paths != NULL && *load->more_paths != NULL)
         || g_file_test (load->path, G_FILE_TEST_IS_DIR);
}

/* Compressed or not. */
static bool
is_snapshot_name (const char *name)
{
  g_autofree char *lower = g_ascii_strdown (name, -1);

  if (g_str_has_suffix (lower, ".gz") || g_str_has_suffix (lower, ".zst"))
    *strrchr (lower, '.') = '\0';

  const char *dot = strrchr (lower, '.');

  return *lower != '.' && dot != NULL && g_strv_contains (tdm_pytorch_format.suffixes, dot + 1);
}

static char *
drop_digits (const char *text)
{
  GString *rest = g_string_new (NULL);

  for (; *text != '\0'; text++)
    if (!g_ascii_isdigit (*text))
      g_string_append_c (rest, *text);
  return g_string_free (rest, FALSE);
}

bool
tdm_paths_are_ranks (const char *const *paths)
{
  if (paths[0] == NULL || paths[1] == NULL)
    return false;

  g_autofree char *name = g_path_get_basename (paths[0]);
  g_autofree char *pattern = drop_digits (paths[0]);

  for (size_t i = 1; paths[i] != NULL; i++)
    {
      g_autofree char *other = drop_digits (paths[i]);

      if (!g_str_equal (pattern, other))
        return false;
    }
  return is_snapshot_name (name);
}

static bool
add_folder (GPtrArray *paths, const char *path, GError **error)
{
  g_autoptr (GDir) folder = g_dir_open (path, 0, error);
  guint n_before = paths->len;

  if (folder == NULL)
    return false;
  for (const char *name; (name = g_dir_read_name (folder)) != NULL;)
    if (is_snapshot_name (name))
      g_ptr_array_add (paths, g_build_filename (path, name, NULL));
  return paths->len > n_before
         || tdm_fail (error, TDM_ERROR_UNREADABLE,
                      _ ("It is a folder, and has no PyTorch memory snapshots in it"));
}

/* rank2 comes before rank10. */
static int
compare_paths (const void *a, const void *b)
{
  return strverscmp (*(const char *const *) a, *(const char *const *) b);
}

static bool
list_paths (Ranks *self)
{
  const TdmLoad *load = self->load;

  if (load->more_paths != NULL && *load->more_paths != NULL)
    {
      g_ptr_array_add (self->paths, g_strdup (load->path));
      for (const char *const *path = load->more_paths; *path != NULL; path++)
        g_ptr_array_add (self->paths, g_strdup (*path));
    }
  else if (!add_folder (self->paths, load->path, load->error))
    return false;
  g_ptr_array_sort (self->paths, compare_paths);
  return self->paths->len <= TDM_MAX_DEVICES
         || tdm_fail (load->error, TDM_ERROR_LIMIT, _ ("At most %u files open together"), TDM_MAX_DEVICES);
}

/* The number in which the paths first differ is the rank. Without one, they are counted from 0. */
static void
number_files (Ranks *self)
{
  const char *const *paths = (const char *const *) self->paths->pdata;
  size_t start = strlen (paths[0]);
  bool has_ranks = true;

  for (guint i = 1; i < self->paths->len; i++)
    while (strncmp (paths[0], paths[i], start) != 0)
      start--;
  while (start > 0 && g_ascii_isdigit (paths[0][start - 1]))
    start--;
  for (guint i = 0; i < self->paths->len; i++)
    {
      self->numbers[i] = (uint32_t) MIN (g_ascii_strtoull (paths[i] + start, NULL, 10), TDM_MAX_DEVICES);
      has_ranks &= g_ascii_isdigit (paths[i][start]) && self->numbers[i] < TDM_MAX_DEVICES
                   && (i == 0 || self->numbers[i] > self->numbers[i - 1]);
    }
  for (guint i = 0; i < self->paths->len; i++)
    {
      if (!has_ranks)
        self->numbers[i] = i;
      self->devices |= UINT64_C (1) << self->numbers[i];
    }
}

static void
report_progress (double fraction, void *data)
{
  const Ranks *self = data;

  self->load->progress ((self->n_read + fraction) / self->paths->len, self->load->progress_data);
}

static void
renumber (const Ranks *self, TdmTrace *trace, guint place)
{
  trace->origin.devices = self->devices;
  trace->origin.device = self->numbers[place];
}

static TdmTrace *
read_file (Ranks *self, guint place)
{
  const TdmLoad *whole = self->load;
  guint first_other = whole->other_devices != NULL ? whole->other_devices->len : 0;
  TdmLoad load = { .path = self->paths->pdata[place],
                   .other_devices = whole->other_devices,
                   .cancellable = whole->cancellable,
                   .progress = whole->progress != NULL ? report_progress : NULL,
                   .progress_data = self,
                   .error = whole->error };
  g_autofree char *name = g_filename_display_basename (load.path);
  g_autoptr (TdmTrace) trace = tdm_trace_load_file (&load);

  self->n_read = place + 1;
  if (trace != NULL && trace->origin.devices != 0)
    {
      trace->origin.is_rank = true;
      renumber (self, trace, place);
      for (guint i = first_other; load.other_devices != NULL && i < load.other_devices->len; i++)
        renumber (self, load.other_devices->pdata[i], place);
      return g_steal_pointer (&trace);
    }
  if (trace != NULL)
    tdm_fail (load.error, TDM_ERROR_INVALID, _ ("Only PyTorch memory snapshots open together"));
  g_prefix_error (load.error, _ ("In “%s”: "), name);
  return NULL;
}

static bool
is_preferred (const TdmLoad *load, const TdmTrace *trace, const TdmTrace *other)
{
  if (load->device != TDM_ANY_DEVICE)
    return trace->origin.device + 1 == load->device;
  return tdm_trace_get_main_peak (trace).bytes > tdm_trace_get_main_peak (other).bytes;
}

static int
compare_devices (const void *a, const void *b)
{
  return TDM_COMPARE ((*(const TdmTrace *const *) a)->origin.device,
                      (*(const TdmTrace *const *) b)->origin.device);
}

static TdmTrace *
read_files (Ranks *self)
{
  const TdmLoad *load = self->load;
  g_autoptr (TdmTrace) chosen = NULL;

  for (guint i = 0; i < self->paths->len; i++)
    {
      if (load->other_devices == NULL && load->device != TDM_ANY_DEVICE
          && load->device != self->numbers[i] + 1)
        continue;

      g_autoptr (TdmTrace) other = read_file (self, i);

      if (other == NULL)
        return NULL;
      if (chosen == NULL || is_preferred (load, other, chosen))
        {
          TdmTrace *former = chosen;

          chosen = other;
          other = former;
        }
      if (other != NULL && load->other_devices != NULL)
        g_ptr_array_add (load->other_devices, g_steal_pointer (&other));
    }
  if (load->other_devices != NULL)
    g_ptr_array_sort (load->other_devices, compare_devices);
  return g_steal_pointer (&chosen);
}

TdmTrace *
tdm_ranks_load (const TdmLoad *load)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  Ranks self = { .load = load, .paths = paths };

  if (!list_paths (&self))
    return NULL;
  if (paths->len == 1)
    {
      TdmLoad only = *load;

      only.path = paths->pdata[0];
      return tdm_trace_load_file (&only);
    }
  number_files (&self);
  return tdm_load_check_device (load, self.devices) ? read_files (&self) : NULL;
}
