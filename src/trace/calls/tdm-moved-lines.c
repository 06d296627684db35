/* SPDX-License-Identifier: MIT */

/* An edit moves all the lines below it by one amount. So the call sites of a file are walked from the top,
 * and the amount changes only where another one pairs more of the next sites. */

#include "calls/tdm-site-rules.h"

/* How many sites are looked at, both for other amounts and to judge one. */
#define REACH 8

typedef struct
{
  uint64_t file; /* of its name alone, since two runs may lie in different folders */
  uint32_t line;
  uint32_t site;
  uint64_t function;
  uint64_t key;
} Line;

/* Those of one file that are still to be paired. */
typedef struct
{
  const Line *items;
  size_t length;
} Lines;

static int
compare_lines (const void *a, const void *b)
{
  const Line *left = a;
  const Line *right = b;

  if (left->file != right->file)
    return TDM_COMPARE (left->file, right->file);
  if (left->line != right->line)
    return TDM_COMPARE (left->line, right->line);
  return TDM_COMPARE (left->key, right->key);
}

static uint64_t
hash_file_name (const char *path)
{
  size_t end = strlen (path);
  size_t start = end;

  while (start > 0 && path[start - 1] != '/' && path[start - 1] != '\\')
    start--;
  return tdm_hash_bytes (path + start, end - start);
}

/* Every call site that has a line, once, in order. */
static GArray *
list_lines (const TdmStacks *stacks)
{
  GArray *lines = g_array_new (FALSE, FALSE, sizeof (Line));
  g_autofree bool *is_listed = g_new0 (bool, stacks->sites.offsets.length + 1);

  for (size_t i = 0; i < stacks->stacks.length; i++)
    {
      const TdmStack *stack = &stacks->stacks.items[i];
      TdmLocation location = tdm_stack_entry_get_location (stacks, stack->site_entry);

      if (stack->site == TDM_NONE || is_listed[stack->site] || location.file == TDM_NONE
          || location.function == TDM_NONE)
        continue;

      const char *function = tdm_stacks_get_text (stacks, location.function);
      Line line = { .file = hash_file_name (tdm_stacks_get_text (stacks, location.file)),
                    .line = location.line,
                    .site = stack->site,
                    .function = tdm_hash_bytes (function, strlen (function)),
                    .key = stack->site_key };

      is_listed[stack->site] = true;
      g_array_append_val (lines, line);
    }
  g_array_sort (lines, compare_lines);
  return lines;
}

static Lines
get_file (const GArray *lines, uint64_t file)
{
  const Line *items = (const Line *) lines->data;
  size_t first = TDM_BISECT (i, lines->len, items[i].file < file);
  size_t end = TDM_BISECT (i, lines->len, items[i].file <= file);

  return first < end ? (Lines){ .items = items + first, .length = end - first } : (Lines){ 0 };
}

static Lines
skip (Lines lines, size_t count)
{
  return (Lines){ .items = lines.items + count, .length = lines.length - count };
}

/* Its place among @others, or their length. */
static size_t
find_partner (const Line *line, int64_t shift, Lines others)
{
  int64_t moved = line->line + shift;
  size_t first = TDM_BISECT (i, others.length, others.items[i].line < moved);

  for (size_t i = first; i < MIN (first + REACH, others.length) && others.items[i].line == moved; i++)
    if (others.items[i].function == line->function)
      return i;
  return others.length;
}

static size_t
count_pairs (Lines own, int64_t shift, Lines others)
{
  size_t count = 0;

  for (size_t i = 0; i < MIN (own.length, REACH); i++)
    if (find_partner (&own.items[i], shift, others) < others.length)
      count++;
  return count;
}

static int64_t
choose_shift (Lines own, int64_t shift, Lines others)
{
  size_t most = count_pairs (own, shift, others);

  for (size_t i = 0; i < MIN (others.length, REACH); i++)
    {
      int64_t candidate = (int64_t) others.items[i].line - own.items[0].line;
      size_t count =
          others.items[i].function == own.items[0].function ? count_pairs (own, candidate, others) : 0;

      if (count > most)
        {
          most = count;
          shift = candidate;
        }
    }
  return shift;
}

static void
pair_file (Lines own, Lines others, uint64_t *keys)
{
  for (int64_t shift = 0; own.length > 0; own = skip (own, 1))
    {
      /* Once a line has moved, a new site may have the very text of an old one. */
      keys[own.items[0].site] = ~own.items[0].key;
      if (others.length == 0)
        continue;
      shift = choose_shift (own, shift, others);

      size_t partner = find_partner (own.items, shift, others);

      if (partner == others.length)
        continue;
      keys[own.items[0].site] = others.items[partner].key;
      others = skip (others, partner + 1);
    }
}

void
tdm_stacks_follow_moved_lines (TdmStacks *self, const TdmStacks *other)
{
  g_autoptr (GArray) own = list_lines (self);
  g_autoptr (GArray) others = list_lines (other);
  g_autofree uint64_t *keys = g_new0 (uint64_t, self->sites.offsets.length + 1);

  for (size_t first = 0; first < own->len;)
    {
      uint64_t file = g_array_index (own, Line, first).file;
      Lines lines = get_file (own, file);

      pair_file (lines, get_file (others, file), keys);
      first += lines.length;
    }
  for (size_t i = 0; i < self->stacks.length; i++)
    {
      TdmStack *stack = &self->stacks.items[i];

      if (stack->site != TDM_NONE && keys[stack->site] != 0)
        stack->site_key = keys[stack->site];
    }
}
