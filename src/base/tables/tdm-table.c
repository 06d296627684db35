/* SPDX-License-Identifier: MIT */

#include "tdm-table.h"

#include <glib/gi18n.h>
#include <pthread.h>

const char *
tdm_column_get_title (const TdmColumn *self, const TdmProfile *profile)
{
  if (self->flags & TDM_COLUMN_NAMED)
    return self->title;
  return tdm_profile_get_noun (profile, self->noun, _ (self->title));
}

const char *
tdm_column_get_explanation (const TdmColumn *self)
{
  return self->explanation != NULL ? _ (self->explanation) : NULL;
}

TdmTable *
tdm_table_new (const TdmTableKind *kind, uint32_t n_rows, void *data, GDestroyNotify free_data)
{
  TdmTable *self = g_atomic_rc_box_new (TdmTable);

  *self = (TdmTable){ .kind = *kind, .n_rows = n_rows, .data = data, .free_data = free_data };
  return self;
}

TdmTable *
tdm_table_ref (const TdmTable *self)
{
  return g_atomic_rc_box_acquire ((TdmTable *) self);
}

static void
table_clear (void *data)
{
  TdmTable *self = data;

  if (self->free_data != NULL)
    self->free_data (self->data);
}

void
tdm_table_unref (TdmTable *self)
{
  g_atomic_rc_box_release_full (self, table_clear);
}

uint64_t
tdm_table_get_identity (const TdmTable *self, uint32_t row)
{
  return self->kind.get_identity != NULL ? self->kind.get_identity (self->data, row) : row;
}

uint32_t
tdm_table_kind_find_column (const TdmTableKind *kind, const char *key)
{
  for (uint32_t column = 0; column < kind->n_columns; column++)
    if (g_ascii_strcasecmp (kind->columns[column].key, key) == 0)
      return column;
  return TDM_NONE;
}

typedef struct
{
  const TdmColumn *all;
  TdmColumnSet set;
  TdmColumn columns[TDM_MAX_COLUMNS];
  uint8_t ids[TDM_MAX_COLUMNS];
  uint32_t n_columns;
} Pick;

/* Each is made once and kept, so that tables with the same columns have the same array of them. */
static const Pick *
get_pick (const TdmTableKind *all, TdmColumnSet set)
{
  static GSList *picks;

  for (const GSList *link = picks; link != NULL; link = link->next)
    {
      const Pick *known = link->data;

      if (known->all == all->columns && known->set == set)
        return known;
    }

  Pick *pick = g_new0 (Pick, 1);

  pick->all = all->columns;
  pick->set = set;
  for (uint32_t id = 0; id < all->n_columns; id++)
    if (tdm_column_set_has (set, id))
      {
        pick->columns[pick->n_columns] = all->columns[id];
        pick->ids[pick->n_columns++] = (uint8_t) id;
      }
  picks = g_slist_prepend (picks, pick);
  return pick;
}

TdmTableKind
tdm_table_kind_pick (const TdmTableKind *all, TdmColumnSet columns)
{
  /* That of POSIX, since ThreadSanitizer does not see GLib's. */
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

  pthread_mutex_lock (&lock);

  const Pick *pick = get_pick (all, columns);

  pthread_mutex_unlock (&lock);

  TdmTableKind kind = *all;

  kind.columns = pick->columns;
  kind.n_columns = pick->n_columns;
  kind.column_ids = pick->ids;
  return kind;
}

void
tdm_table_kind_get_order (const TdmTableKind *kind, uint8_t order[static TDM_MAX_COLUMNS])
{
  TdmColumnSet placed = 0;
  size_t length = 0;

  for (const char *const *key = kind->leading; key != NULL && *key != NULL; key++)
    {
      uint32_t column = tdm_table_kind_find_column (kind, *key);

      if (column == TDM_NONE)
        continue;
      order[length++] = column;
      placed |= TDM_COLUMN_BIT (column);
    }
  for (uint32_t column = 0; column < kind->n_columns; column++)
    if (!tdm_column_set_has (placed, column))
      order[length++] = column;
}

GString *
tdm_scratch_begin_text (TdmScratch *self)
{
  if (self->text == NULL)
    self->text = g_string_new (NULL);
  return g_string_truncate (self->text, 0);
}

TdmCell
tdm_scratch_take_text (TdmScratch *self, char *text)
{
  g_autofree char *owned = text;

  return tdm_cell_text (g_string_append (tdm_scratch_begin_text (self), owned)->str);
}

void
tdm_scratch_clear (TdmScratch *self)
{
  if (self->text != NULL)
    g_string_free (self->text, TRUE);
  if (self->cache != NULL)
    self->free_cache (self->cache);
  *self = (TdmScratch){ 0 };
}
