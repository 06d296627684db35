/* SPDX-License-Identifier: MIT */

#include "tdm-table-select.h"

#include <glib/gi18n.h>
#include <string.h>

#include "tdm-sort.h"
#include "tdm-strings.h"

#define ROWS_BETWEEN_CHECKS 4096
#define MAX_CACHED_WORDS 64
#define MEMO_BITS 8

/* What was found out about the texts that a table keeps, since a million rows can share one long text. */
typedef struct
{
  const char *text;
  uint32_t answer;
} Memo;

typedef struct
{
  const TdmTable *table;
  char *folded;
  bool is_address;
  uint64_t address;
  /* Translating a word for every row would be most of the search. */
  const TdmWord *words[MAX_CACHED_WORDS];
  bool word_matches[MAX_CACHED_WORDS];
  Memo memos[1 << MEMO_BITS];
  TdmScratch *own; /* for the table's own way to match */
} Search;

/* Returns whether *@memo has the answer. If not, the caller fills it in. */
static bool
recall (Memo *memos, const char *text, const TdmScratch *scratch, Memo **memo)
{
  bool computed = scratch->cache != NULL
                  || (scratch->text != NULL
                      && (uintptr_t) text - (uintptr_t) scratch->text->str < scratch->text->allocated_len);

  *memo = &memos[(uintptr_t) text * UINT64_C (0x9e3779b97f4a7c15) >> (64 - MEMO_BITS)];
  if (!computed && (*memo)->text == text)
    return true;
  (*memo)->text = computed ? NULL : text;
  return false;
}

static bool
text_matches (Search *search, const char *text, const TdmScratch *scratch)
{
  Memo *memo;

  if (!recall (search->memos, text, scratch, &memo))
    memo->answer = tdm_text_contains (text, search->folded);
  return memo->answer;
}

static bool
word_matches (Search *search, const TdmWord *word)
{
  size_t slot = (uintptr_t) word / sizeof *word % MAX_CACHED_WORDS;

  if (search->words[slot] != word)
    {
      search->words[slot] = word;
      search->word_matches[slot] = tdm_word_matches (word, search->folded);
    }
  return search->word_matches[slot];
}

static bool
row_matches (Search *search, uint32_t row, TdmScratch *scratch)
{
  const TdmTableKind *kind = &search->table->kind;

  if (search->is_address && kind->covers != NULL && kind->covers (search->table->data, row, search->address))
    return true;

  if (kind->matches != NULL && kind->matches (search->table->data, row, search->folded, search->own))
    return true;
  for (uint32_t column = 0; column < kind->n_columns; column++)
    {
      TdmCellKind cells = kind->columns[column].kind;

      if (cells != TDM_CELL_TEXT && cells != TDM_CELL_WORD
          && !(cells == TDM_CELL_ADDRESS && search->is_address))
        continue;

      TdmCell cell = tdm_table_get_value (search->table, row, column, scratch);
      if ((cell.kind == TDM_CELL_TEXT && text_matches (search, cell.text, scratch))
          || (cell.kind == TDM_CELL_WORD && word_matches (search, cell.word))
          || (cell.kind == TDM_CELL_ADDRESS && cell.number == search->address))
        return true;
    }
  return false;
}

static GArray *
find_rows (const TdmTable *table, const char *text, GCancellable *cancellable)
{
  g_autofree char *folded = g_strstrip (g_utf8_casefold (text != NULL ? text : "", -1));
  g_auto (TdmScratch) scratch = { 0 };
  g_auto (TdmScratch) own = { 0 };
  Search search = { .table = table, .folded = folded, .own = &own };

  if (*folded != '\0' && table->kind.search != NULL)
    return table->kind.search (table->data, folded, cancellable);

  GArray *rows = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  search.is_address = tdm_parse_address (folded, &search.address);
  for (uint32_t row = 0; row < table->n_rows; row++)
    {
      if (row % ROWS_BETWEEN_CHECKS == 0 && g_cancellable_is_cancelled (cancellable))
        break;
      if (*folded == '\0' || row_matches (&search, row, &scratch))
        g_array_append_val (rows, row);
    }
  return rows;
}

/* Ignores ASCII case and reads digits as numbers, so that "Snapshot 10" follows "snapshot 9". */
static int
compare_naturally (const void *a, const void *b)
{
  const char *left = *(const char *const *) a;
  const char *right = *(const char *const *) b;

  for (; *left != '\0' && *right != '\0'; left++, right++)
    {
      if (g_ascii_isdigit (*left) && g_ascii_isdigit (*right))
        {
          size_t digits = 1;

          while (g_ascii_isdigit (left[digits]) && g_ascii_isdigit (right[digits]))
            digits++;

          int order = g_ascii_isdigit (left[digits]) - g_ascii_isdigit (right[digits]);
          if (order != 0 || (order = memcmp (left, right, digits)) != 0)
            return order;
          left += digits - 1;
          right += digits - 1;
        }
      else if (g_ascii_tolower (*left) != g_ascii_tolower (*right))
        return (guchar) g_ascii_tolower (*left) - (guchar) g_ascii_tolower (*right);
    }
  return (guchar) *left - (guchar) *right;
}

/* Turns keys that number the distinct @texts into those texts' places in sorted order. */
static void
rank_texts (TdmPair *pairs, size_t length, GPtrArray *texts, GHashTable *numbers)
{
  g_autofree uint32_t *ranks = g_new (uint32_t, texts->len + 1);

  g_ptr_array_sort (texts, compare_naturally);
  for (guint i = 0; i < texts->len; i++)
    ranks[GPOINTER_TO_UINT (g_hash_table_lookup (numbers, texts->pdata[i]))] = i;
  for (size_t i = 0; i < length; i++)
    pairs[i].key = ranks[pairs[i].key];
}

static uint64_t
sort_key_of (TdmCell cell, GPtrArray *texts, GHashTable *numbers)
{
  if (cell.kind == TDM_CELL_COUNT_CHANGE || cell.kind == TDM_CELL_BYTES_CHANGE)
    return cell.number ^ UINT64_C (1) << 63;
  if (cell.kind == TDM_CELL_WORD)
    return (uintptr_t) cell.word;
  if (cell.kind != TDM_CELL_TEXT)
    return cell.number;

  guint number = GPOINTER_TO_UINT (g_hash_table_lookup (numbers, cell.text));
  if (number == 0)
    {
      g_ptr_array_add (texts, g_strdup (cell.text));
      number = texts->len;
      g_hash_table_insert (numbers, texts->pdata[number - 1], GUINT_TO_POINTER (number));
    }
  return number;
}

static void
sort_rows (const TdmTable *table, const TdmTableQuery *query, GArray *rows, GCancellable *cancellable)
{
  g_autofree TdmPair *pairs = g_new (TdmPair, rows->len);
  g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) numbers = g_hash_table_new (tdm_hash_text, g_str_equal);
  g_auto (TdmScratch) scratch = { 0 };
  uint32_t *order = (uint32_t *) rows->data;
  Memo memos[1 << MEMO_BITS] = { 0 };
  size_t filled = 0;
  size_t empty = 0;

  for (guint i = 0; i < rows->len; i++)
    {
      if (i % ROWS_BETWEEN_CHECKS == 0 && g_cancellable_is_cancelled (cancellable))
        return;

      TdmCell cell = tdm_table_get_value (table, order[i], query->sort_column, &scratch);
      Memo *memo = NULL;

      if (cell.kind == TDM_CELL_TEXT && !recall (memos, cell.text, &scratch, &memo))
        memo->answer = sort_key_of (cell, texts, numbers);
      if (cell.kind == TDM_CELL_NULL)
        order[empty++] = order[i];
      else
        pairs[filled++] = (TdmPair){ .key = memo != NULL ? memo->answer : sort_key_of (cell, texts, numbers),
                                     .value = order[i] };
    }
  if (texts->len > 0)
    rank_texts (pairs, filled, texts, numbers);
  for (size_t i = 0; query->descending && i < filled; i++)
    pairs[i].key = ~pairs[i].key;
  tdm_sort_pairs (pairs, filled);

  memmove (order + filled, order, empty * sizeof *order);
  for (size_t i = 0; i < filled; i++)
    order[i] = pairs[i].value;
}

GArray *
tdm_table_select (const TdmTable *table, const TdmTableQuery *query, GCancellable *cancellable)
{
  GArray *rows = find_rows (table, query->search, cancellable);

  if (query->sort_column != TDM_NONE && rows->len > 1)
    sort_rows (table, query, rows, cancellable);
  return rows;
}

bool
tdm_table_has_rows_inside (const TdmTable *table, uint32_t row)
{
  return table->kind.get_depth != NULL && row + 1 < table->n_rows
         && table->kind.get_depth (table->data, row + 1) > table->kind.get_depth (table->data, row);
}

bool
tdm_table_is_folded (const TdmTable *table, GHashTable *toggled, uint32_t row)
{
  return (table->kind.starts_folded != NULL && table->kind.starts_folded (table->data, row))
         != g_hash_table_contains (toggled, &(uint64_t){ tdm_table_get_identity (table, row) });
}

GArray *
tdm_table_list_unfolded (const TdmTable *table, GHashTable *toggled)
{
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  uint32_t deepest = UINT32_MAX;

  for (uint32_t row = 0; row < table->n_rows; row++)
    {
      uint32_t depth = table->kind.get_depth (table->data, row);

      if (depth > deepest)
        continue;
      g_array_append_val (rows, row);
      deepest = tdm_table_is_folded (table, toggled, row) ? depth : UINT32_MAX;
      if (deepest == depth && table->kind.count_inside != NULL)
        row += table->kind.count_inside (table->data, row);
    }
  return rows;
}

/* Those of @rows that lie inside none of the others. */
static GArray *
list_outermost (const TdmTable *table, const GArray *rows)
{
  g_autofree bool *listed = g_new0 (bool, table->n_rows + 1);
  GArray *outermost = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  uint32_t deepest = UINT32_MAX;

  for (uint32_t i = 0; i < tdm_rows_count (table, rows); i++)
    listed[tdm_rows_get (rows, i)] = true;
  for (uint32_t row = 0; row < table->n_rows; row++)
    {
      uint32_t depth = table->kind.get_depth (table->data, row);

      if (depth > deepest)
        continue;
      if (listed[row])
        g_array_append_val (outermost, row);
      deepest = listed[row] ? depth : UINT32_MAX;
    }
  return outermost;
}

TdmCell
tdm_table_sum (const TdmTable *table, const GArray *rows, uint32_t column)
{
  g_autoptr (GArray) outermost = table->kind.get_depth != NULL ? list_outermost (table, rows) : NULL;
  const GArray *summed = outermost != NULL ? outermost : rows;
  g_auto (TdmScratch) scratch = { 0 };
  TdmCell sum = TDM_NULL_CELL;

  for (uint32_t i = 0; i < tdm_rows_count (table, summed); i++)
    {
      TdmCell cell = tdm_table_get_value (table, tdm_rows_get (summed, i), column, &scratch);

      if (cell.kind != TDM_CELL_NULL)
        sum = tdm_cell_number (cell.kind, sum.number + cell.number);
    }
  return sum;
}
