/* SPDX-License-Identifier: MIT */

#pragma once

/* What every command shares: options, traces, moments, output and errors. */

#include <glib/gi18n.h>

#include "tdm-error.h"
#include "tdm-facts.h"
#include "tdm-resource-table.h"
#include "tdm-table-write.h"

typedef enum
{
  TDM_EXIT_DONE = 0,
  TDM_EXIT_FOUND = 1,
  TDM_EXIT_USAGE = 2,
  TDM_EXIT_FILE = 3,
} TdmExit;

typedef struct _TdmCli TdmCli;

typedef struct
{
  const char *name;
  const char *operands; /* as the help shows them */
  const char *summary;  /* untranslated */
  int least_operands;
  int most_operands;
  bool lists;                /* takes --sort, --search and the like */
  bool (*run) (TdmCli *cli); /* false with the error set */
  /* It looks at every device of a file, and refuses an option twice where the second would replace the first.
   */
  bool judges;
  void (*add_help) (GString *help); /* optional */
} TdmCommand;

/* A trace with its snapshots. */
typedef struct
{
  TdmTrace *trace;
  GArray *snapshots;
  GPtrArray *devices; /* TdmTrace: @trace, and then any others that the command looks at */
} TdmInput;

struct _TdmCli
{
  const TdmCommand *command;
  char **arguments; /* after parsing: the command's name, then the operands */
  GError *error;    /* TDM_ERROR_INVALID and option errors are wrong usage; all others are about files */
  bool found;       /* a check found what it looks for */
  bool refuses_ambiguous_moments;

  int program_status; /* of the program that was recorded */

  gboolean json;
  gboolean csv;
  TdmUnits units;
  TdmJson writer;
  char *search;
  char *sort;
  char *columns;
  gboolean descending;
  int limit;
  char *by;
  gboolean by_site;
  int device; /* or -1 */
  GStrv skip;
  GStrv no_skip;

  TdmInput inputs[2];
  size_t n_inputs;
};

/* String options are G_OPTION_ARG_FILENAME, which takes the bytes as they are in any locale. */
#define TDM_TEXT_OPTION(name, target, description, placeholder)                                              \
  {                                                                                                          \
    (name), 0, 0, G_OPTION_ARG_FILENAME, (target), (description), (placeholder)                              \
  }
#define TDM_REPEATED_OPTION(name, target, description, placeholder)                                          \
  {                                                                                                          \
    (name), 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (target), (description), (placeholder)                        \
  }
#define TDM_FLAG_OPTION(name, target, description)                                                           \
  {                                                                                                          \
    (name), 0, 0, G_OPTION_ARG_NONE, (target), (description), NULL                                           \
  }
#define TDM_AT_OPTION(target)                                                                                \
  TDM_TEXT_OPTION ("at", (target), N_ ("The moment to look at (default: end)"), N_ ("MOMENT"))
#define TDM_FROM_OPTION(target)                                                                              \
  TDM_TEXT_OPTION ("from", (target), N_ ("The first moment (default: start)"), N_ ("MOMENT"))
#define TDM_TO_OPTION(target)                                                                                \
  TDM_TEXT_OPTION ("to", (target), N_ ("The last moment (default: end)"), N_ ("MOMENT"))

#define TDM_BY_OPTIONS(cli)                                                                                  \
  TDM_TEXT_OPTION ("by", &(cli)->by,                                                                         \
                   N_ ("Group by family, folder, call-site, format, name, kind, role or use"), N_ ("WHAT")), \
      TDM_FLAG_OPTION ("by-call-site", &(cli)->by_site, N_ ("The same as --by call-site"))
#define TDM_OBJECTS_OPTION(target)                                                                           \
  TDM_FLAG_OPTION ("objects", (target), N_ ("Include a recording’s Vulkan objects that have no memory"))

void tdm_cli_clear (TdmCli *self);
/* Parses the command's own @entries, the common options and the operands. */
bool tdm_cli_parse (TdmCli *self, const GOptionEntry *entries);
/* Operands count from 0. NULL past the last. */
const char *tdm_cli_get_operand (const TdmCli *self, guint index);
/* The result belongs to @self. */
const TdmInput *tdm_cli_load (TdmCli *self, const char *path);
/* The same for all operands together: one trace, or the snapshots of several ranks. */
const TdmInput *tdm_cli_load_ranks (TdmCli *self);
/* Parses the options, then loads the first operand. */
const TdmInput *tdm_cli_begin (TdmCli *self, const GOptionEntry *entries);
/* @text may be NULL, for @fallback. */
bool tdm_cli_parse_moment (TdmCli *self, const TdmInput *input, const char *text, const char *fallback,
                           uint64_t *ticks);
bool tdm_cli_parse_range (TdmCli *self, const TdmInput *input, const char *from_text, const char *to_text,
                          uint64_t *from, uint64_t *to);
bool tdm_cli_parse_size (TdmCli *self, const char *text, uint64_t *bytes);
bool tdm_cli_parse_word (TdmCli *self, const TdmWord *words, size_t n_words, const char *text,
                         uint32_t *index);
/* A list with commas; bit n of *@set is word n. NULL is the empty list. */
bool tdm_cli_parse_words (TdmCli *self, const TdmWord *words, size_t n_words, const char *text,
                          uint32_t *set);
bool tdm_cli_require_stacks (TdmCli *self, const TdmInput *input);
bool tdm_cli_require_uses (TdmCli *self, const TdmInput *input);
/* Once the traces are loaded: replaces *@grouping if TDM_BY_OPTIONS ask for one. */
bool tdm_cli_parse_grouping (TdmCli *self, TdmGrouping *grouping);

/* These set the error and return false. */
#define tdm_cli_refuse(self, ...) tdm_fail (&(self)->error, TDM_ERROR_INVALID, __VA_ARGS__)
bool tdm_cli_fail_to_write (TdmCli *self, const char *path);
/* A line on standard error. */
void tdm_cli_message (const char *format, ...) G_GNUC_PRINTF (1, 2);

/* tdm-cli-output.c */
/* Applies the list options to @table, and writes it in the chosen form; in JSON, as the member @key. */
bool tdm_cli_write_list (TdmCli *self, const TdmTable *table, const char *key);
/* For a command that writes something before its list: whether the list options fit @table. */
bool tdm_cli_check_list_options (TdmCli *self, const TdmTable *table);
/* Fills in @excerpt as the list options say. The caller frees *@rows. */
bool tdm_cli_select (TdmCli *self, const TdmTable *table, TdmExcerpt *excerpt, GArray **rows);
/* Writes a table beside the main one: whole, and as text only if it has rows. Nothing in CSV. */
void tdm_cli_write_aside (TdmCli *self, const TdmTable *table, const char *key);
void tdm_cli_write_facts (TdmCli *self, const TdmFacts *facts);
/* Writes a state, or with @is_change a difference; in JSON, as the object @key. */
void tdm_cli_write_totals (TdmCli *self, const char *key, TdmCell ticks, const TdmTotals *totals,
                           bool is_change);
/* Around a command's whole output, where that is one JSON object. */
void tdm_cli_begin_object (TdmCli *self);
void tdm_cli_end_object (TdmCli *self);

static inline bool
tdm_cli_is_for_people (const TdmCli *self)
{
  return !self->json && !self->csv;
}

/* tdm-cli-calls.c */

bool tdm_cli_write_calls (TdmCli *self, const TdmInput *input, uint64_t from, uint64_t to);
/* Only the differences, unless @all. With @fail, a difference is something found. */
bool tdm_cli_write_alignment (TdmCli *self, const TdmInput *base, const TdmInput *diff, bool all, bool fail);

/* tdm-cli-filter.c: the options that `resources` and `allocations` share. */
typedef struct
{
  char *at;
  char *heaps;
  char *usages;
  char *min_size;
  char *max_size;
  char *from; /* these three are for resources only */
  char *to;
  char *only;
  char *uses; /* these two are for breakdowns too */
  char *idle_for;
} TdmFilterOptions;

#define TDM_FILTER_OPTIONS(options)                                                                          \
  TDM_AT_OPTION (&(options).at),                                                                             \
      TDM_TEXT_OPTION ("heap", &(options).heaps, N_ ("Keep only these preferred heaps"), "HEAP,…"),          \
      TDM_TEXT_OPTION ("usage", &(options).usages, N_ ("Keep only these usages"), "USAGE,…"),                \
      TDM_TEXT_OPTION ("min-size", &(options).min_size, N_ ("Keep only what is at least this large"),        \
                       N_ ("SIZE")),                                                                         \
      TDM_TEXT_OPTION ("max-size", &(options).max_size, N_ ("Keep only what is at most this large"),         \
                       N_ ("SIZE"))

#define TDM_USE_OPTIONS(options)                                                                             \
  TDM_TEXT_OPTION ("use", &(options).uses, N_ ("Keep only what is in_use, idle, never used or unknown"),     \
                   "USE,…"),                                                                                 \
      TDM_TEXT_OPTION ("idle-for", &(options).idle_for,                                                      \
                       N_ ("Keep only what has gone without use for this long"), N_ ("TIME"))

void tdm_filter_options_clear (TdmFilterOptions *self);
/* Fills in @filter, and returns the state that the options ask for. */
TdmState *tdm_cli_apply_filter_options (TdmCli *self, const TdmInput *input, const TdmFilterOptions *options,
                                        TdmFilter *filter);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TdmCli, tdm_cli_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TdmFilterOptions, tdm_filter_options_clear)

/* Refuses a trace that is not a recording with a journal. */
bool tdm_cli_require_calls (TdmCli *self, const TdmInput *input);
