/* SPDX-License-Identifier: MIT */

#include "tdm-cli.h"
#include "tdm-open.h"

#include <locale.h>
#include <unistd.h>

#include "calls/tdm-sites.h"
#include "tdm-snapshot-store.h"
#include "time/tdm-moment.h"

#define QUIET_TIME (G_TIME_SPAN_SECOND / 3)

void
tdm_cli_clear (TdmCli *self)
{
  for (size_t i = 0; i < self->n_inputs; i++)
    {
      tdm_trace_unref (self->inputs[i].trace);
      g_array_unref (self->inputs[i].snapshots);
      g_ptr_array_unref (self->inputs[i].devices);
    }
  g_clear_error (&self->error);
  g_strfreev (self->arguments);
  g_free (self->search);
  g_free (self->sort);
  g_free (self->columns);
  g_free (self->by);
  g_strfreev (self->skip);
  g_strfreev (self->no_skip);
}

void
tdm_cli_message (const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *text = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_autofree char *printable = tdm_text_printable (text);
  fprintf (stderr, "tidemark-cli: %s\n", printable);
}

static GOptionContext *
context_new (const TdmCommand *command)
{
  g_autofree char *name = g_strconcat ("tidemark-cli ", command->name, NULL);
  GOptionContext *context = g_option_context_new (command->operands);
  g_autoptr (GString) description = g_string_new (NULL);

  g_set_prgname (name);
  g_option_context_set_summary (context, _ (command->summary));
  if (command->add_help != NULL)
    command->add_help (description);
  g_string_append (
      description,
      /* xgettext: no-c-format */
      _ ("A MOMENT is ticks, a time (1.5s, 250ms, 1:02:03), a share (50%), start, end, peak,\npeak:bound, frame:N, or a snapshot’s name. A SIZE is bytes, or has a unit (512MiB, 1.5GB).\nA TRACE may be “-” for standard input, or a folder with a PyTorch snapshot for each rank.\n"));
  g_option_context_set_description (context, description->str);
  return context;
}

/* GLib leaves a "--" in place when an operand after it starts with a dash. */
static void
drop_separator (char **arguments)
{
  for (guint i = 1; arguments[i] != NULL; i++)
    if (g_str_equal (arguments[i], "--"))
      {
        g_free (arguments[i]);
        memmove (arguments + i, arguments + i + 1,
                 (g_strv_length (arguments + i + 1) + 1) * sizeof *arguments);
        return;
      }
}

static bool
check_common_options (TdmCli *self, const char *time_unit)
{
  int n_operands = (int) g_strv_length (self->arguments) - 1;

  if (n_operands < self->command->least_operands || n_operands > self->command->most_operands)
    return tdm_cli_refuse (self, _ ("Usage: tidemark-cli %s %s [OPTION…]"), self->command->name,
                           self->command->operands);
  /* Names that Tidemark makes up, such as a group's, are the same for a script in every language. */
  if (self->json || self->csv)
    setlocale (LC_MESSAGES, "C");
  if (self->json && self->csv)
    return tdm_cli_refuse (self, _ ("Choose one of --json and --csv"));
  if (self->device < -1)
    return tdm_cli_refuse (self, _ ("--device cannot be negative"));
  if (self->limit < 0)
    return tdm_cli_refuse (self, _ ("--limit cannot be negative"));
  if (self->search != NULL && !g_utf8_validate (self->search, -1, NULL))
    return tdm_cli_refuse (self, _ ("--search must be valid UTF-8"));
  return tdm_time_unit_parse (time_unit != NULL ? time_unit : "s", &self->units.time)
         || tdm_cli_refuse (self, _ ("--time-unit must be ticks, ms, s or clock"));
}

/* GLib keeps only the last value of an option, and a gate would pass without a look at the first. */
static bool
refuse_repeats (TdmCli *self, const GOptionEntry *entries)
{
  for (const GOptionEntry *entry = entries; entry != NULL && entry->long_name != NULL; entry++)
    {
      g_autofree char *option = g_strconcat ("--", entry->long_name, NULL);
      g_autofree char *with_value = g_strconcat (option, "=", NULL);
      guint count = 0;

      if (entry->arg == G_OPTION_ARG_NONE || entry->arg == G_OPTION_ARG_FILENAME_ARRAY)
        continue;
      for (char **word = self->arguments; *word != NULL && !g_str_equal (*word, "--"); word++)
        if (g_str_equal (*word, option) || g_str_has_prefix (*word, with_value))
          count++;
      if (count > 1)
        return tdm_cli_refuse (self, _ ("%s can be given only once"), option);
    }
  return true;
}

bool
tdm_cli_parse (TdmCli *self, const GOptionEntry *entries)
{
  g_autoptr (GOptionContext) context = context_new (self->command);
  g_autofree char *time_unit = NULL;
  gboolean decimal = FALSE;
  const GOptionEntry list_entries[] = {
    TDM_TEXT_OPTION ("search", &self->search, N_ ("Keep the rows with this text, or that cover this address"),
                     N_ ("TEXT")),
    TDM_TEXT_OPTION ("sort", &self->sort, N_ ("Sort by this column"), N_ ("KEY")),
    TDM_FLAG_OPTION ("descending", &self->descending, N_ ("Sort from the highest down")),
    { "limit", 0, 0, G_OPTION_ARG_INT, &self->limit, N_ ("Keep only the first N rows"), "N" },
    TDM_TEXT_OPTION ("columns", &self->columns, N_ ("Show only these columns, or “all”"), N_ ("KEY,…")),
    G_OPTION_ENTRY_NULL,
  };
  const GOptionEntry common_entries[] = {
    TDM_FLAG_OPTION ("json", &self->json, N_ ("Write JSON")),
    TDM_FLAG_OPTION ("csv", &self->csv, N_ ("Write CSV")),
    TDM_TEXT_OPTION ("time-unit", &time_unit, N_ ("Show times in ticks, ms, s (default) or clock"),
                     N_ ("UNIT")),
    TDM_FLAG_OPTION ("decimal", &decimal, N_ ("Show sizes in MB rather than MiB")),
    { "device", 0, 0, G_OPTION_ARG_INT, &self->device,
      N_ ("Of a file with several GPUs, this one (default: that with the highest peak)"), "N" },
    { "skip", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->skip,
      N_ ("Look past these functions or files for call sites; can be repeated"), N_ ("PATTERN") },
    { "no-skip", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->no_skip,
      N_ ("Never take these for wrappers; can be repeated"), N_ ("PATTERN") },
    G_OPTION_ENTRY_NULL,
  };

  if (entries != NULL)
    g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (self->command->lists)
    g_option_context_add_main_entries (context, list_entries, GETTEXT_PACKAGE);
  g_option_context_add_main_entries (context, common_entries, GETTEXT_PACKAGE);
  self->limit = G_MAXINT;
  self->device = -1;
  if (self->command->judges
      && !(refuse_repeats (self, entries) && refuse_repeats (self, list_entries)
           && refuse_repeats (self, common_entries)))
    return false;
  if (!g_option_context_parse_strv (context, &self->arguments, &self->error))
    return false;
  drop_separator (self->arguments);
  self->units.decimal_sizes = decimal;
  return check_common_options (self, time_unit);
}

const char *
tdm_cli_get_operand (const TdmCli *self, guint index)
{
  return index + 1 < g_strv_length (self->arguments) ? self->arguments[index + 1] : NULL;
}

typedef struct
{
  gint64 quiet_until;
  bool shown;
} Progress;

static void
show_progress (double fraction, void *data)
{
  Progress *progress = data;

  if (g_get_monotonic_time () < progress->quiet_until)
    return;
  fputc ('\r', stderr);
  fprintf (stderr, _ ("Reading… %d%%"), (int) (fraction * 100));
  progress->shown = true;
}

static void
apply_site_rules (const TdmCli *self, GPtrArray *devices)
{
  TdmSiteRules rules = { .skip = (const char *const *) self->skip,
                         .keep = (const char *const *) self->no_skip,
                         .like = self->n_inputs > 0 ? self->inputs[0].trace : NULL };

  for (guint i = 0; i < devices->len; i++)
    {
      g_autoptr (TdmTrace) loaded = devices->pdata[i];

      devices->pdata[i] = tdm_trace_with_sites (loaded, rules);
    }
}

static const TdmInput *
load_files (TdmCli *self, const char *path, const char *const *more_paths)
{
  Progress progress = { .quiet_until = g_get_monotonic_time () + QUIET_TIME };
  g_autoptr (GPtrArray) devices = g_ptr_array_new_with_free_func ((GDestroyNotify) tdm_trace_unref);
  TdmLoad load = { .path = path,
                   .more_paths = more_paths,
                   .progress = isatty (STDERR_FILENO) ? show_progress : NULL,
                   .progress_data = &progress,
                   .error = &self->error,
                   .device = (uint32_t) self->device + 1,
                   .other_devices = self->command->judges && self->device < 0 ? devices : NULL };
  TdmTrace *trace = tdm_trace_load (&load);
  g_autofree char *shown = g_filename_display_name (path);
  g_autoptr (GError) warning = NULL;

  if (progress.shown)
    fputs ("\r\033[K", stderr);
  if (trace == NULL)
    {
      if (more_paths == NULL || *more_paths == NULL)
        g_prefix_error (&self->error, _ ("Cannot open “%s”: "), shown);
      return NULL;
    }
  g_ptr_array_insert (devices, 0, trace);
  apply_site_rules (self, devices);
  trace = devices->pdata[0];
  if (self->n_inputs == 0)
    self->units = tdm_trace_get_units (trace, &self->units);
  self->inputs[self->n_inputs] = (TdmInput){ .trace = tdm_trace_ref (trace),
                                             .snapshots = tdm_snapshot_store_list (trace, &warning),
                                             .devices = g_steal_pointer (&devices) };

  TdmUnits units = tdm_trace_get_units (trace, &self->units);
  g_autofree char *damage = tdm_trace_describe_damage (trace, &units);

  if (damage != NULL)
    tdm_cli_message (_ ("Warning: “%s” is damaged and was read in part. %s"), shown, damage);
  if (warning != NULL)
    tdm_cli_message (_ ("Warning: %s"), warning->message);
  return &self->inputs[self->n_inputs++];
}

const TdmInput *
tdm_cli_load (TdmCli *self, const char *path)
{
  return load_files (self, path, NULL);
}

const TdmInput *
tdm_cli_load_ranks (TdmCli *self)
{
  return load_files (self, self->arguments[1], (const char *const *) self->arguments + 2);
}

const TdmInput *
tdm_cli_begin (TdmCli *self, const GOptionEntry *entries)
{
  return tdm_cli_parse (self, entries) ? tdm_cli_load (self, tdm_cli_get_operand (self, 0)) : NULL;
}

bool
tdm_cli_parse_moment (TdmCli *self, const TdmInput *input, const char *text, const char *fallback,
                      uint64_t *ticks)
{
  if (self->refuses_ambiguous_moments && text != NULL && tdm_moment_is_ambiguous (input->snapshots, text))
    return tdm_cli_refuse (
        self,
        _ ("“%s” is both a time and a snapshot’s name. Write “snapshot:%s” for the snapshot, or the time in another unit, such as “ticks”"),
        text, text);
  return tdm_moment_parse (input->trace, input->snapshots, text != NULL ? text : fallback, ticks,
                           &self->error);
}

bool
tdm_cli_parse_range (TdmCli *self, const TdmInput *input, const char *from_text, const char *to_text,
                     uint64_t *from, uint64_t *to)
{
  if (!tdm_cli_parse_moment (self, input, from_text, "start", from)
      || !tdm_cli_parse_moment (self, input, to_text, "end", to))
    return false;
  return *from <= *to || tdm_cli_refuse (self, _ ("--from is later than --to"));
}

bool
tdm_cli_parse_size (TdmCli *self, const char *text, uint64_t *bytes)
{
  return tdm_parse_size (text, bytes, &self->error);
}

bool
tdm_cli_parse_word (TdmCli *self, const TdmWord *words, size_t n_words, const char *text, uint32_t *index)
{
  g_autofree char *folded = tdm_text_fold (text);
  int found = tdm_words_find (words, n_words, folded);
  g_autofree char *choices = tdm_words_list (words, n_words);

  *index = MAX (found, 0);
  return found >= 0 || tdm_cli_refuse (self, _ ("“%s” is not one of: %s"), text, choices);
}

bool
tdm_cli_parse_words (TdmCli *self, const TdmWord *words, size_t n_words, const char *text, uint32_t *set)
{
  g_auto (GStrv) parts = g_strsplit (text != NULL ? text : "", ",", -1);

  *set = 0;
  for (size_t i = 0; parts[i] != NULL; i++)
    {
      uint32_t index;

      if (!tdm_cli_parse_word (self, words, n_words, parts[i], &index))
        return false;
      *set |= 1u << index;
    }
  return true;
}

bool
tdm_cli_fail_to_write (TdmCli *self, const char *path)
{
  g_autofree char *shown = g_filename_display_name (path);

  if (!g_error_matches (self->error, TDM_ERROR, TDM_ERROR_INVALID))
    g_prefix_error (&self->error, _ ("Cannot write “%s”: "), shown);
  return false;
}

bool
tdm_cli_require_stacks (TdmCli *self, const TdmInput *input)
{
  g_autofree char *shown = g_filename_display_name (input->trace->path);

  return tdm_trace_has (input->trace, TDM_HAS_STACKS)
         || tdm_cli_refuse (
             self, _ ("“%s” has no call stacks; “tidemark-cli record --stacks” makes traces that do"), shown);
}

bool
tdm_cli_require_uses (TdmCli *self, const TdmInput *input)
{
  g_autofree char *shown = g_filename_display_name (input->trace->path);

  return tdm_trace_has (input->trace, TDM_HAS_USES)
         || tdm_cli_refuse (self, _ ("“%s” has no uses; “tidemark-cli record --uses” makes traces that do"),
                            shown);
}

bool
tdm_cli_parse_grouping (TdmCli *self, TdmGrouping *grouping)
{
  uint32_t chosen = self->by_site ? TDM_GROUP_BY_CALL_SITE : *grouping;

  if (self->by != NULL && !tdm_cli_parse_word (self, TDM_WORDS (tdm_grouping_words), self->by, &chosen))
    return false;
  if (self->by_site && chosen != TDM_GROUP_BY_CALL_SITE)
    return tdm_cli_refuse (self, _ ("Choose one of --by and --by-call-site"));
  for (size_t i = 0; i < self->n_inputs && chosen == TDM_GROUP_BY_CALL_SITE; i++)
    if (!tdm_cli_require_stacks (self, &self->inputs[i]))
      return false;
  for (size_t i = 0; i < self->n_inputs && chosen == TDM_GROUP_BY_ROLE; i++)
    if (!tdm_trace_has (self->inputs[i].trace, TDM_HAS_ROLES))
      return tdm_cli_refuse (self, _ ("Only the tensors of a PyTorch memory snapshot have roles"));
  for (size_t i = 0; i < self->n_inputs && chosen == TDM_GROUP_BY_USE; i++)
    if (!tdm_cli_require_uses (self, &self->inputs[i]))
      return false;
  *grouping = chosen;
  return true;
}
