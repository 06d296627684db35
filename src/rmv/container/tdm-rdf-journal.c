/* SPDX-License-Identifier: MIT */

/* Joins an RDF file's journal chunks. */

#include "container/tdm-rdf-file.h"
#include "tdm-error.h"
#include "tdm-journal-format.h"
#include "tdm-limits.h"
#include "tdm-units.h"

#include <glib/gi18n.h>

/* The pieces up to the first that is damaged or too new, or NULL if they are too large. */
static GArray *
list_pieces (TdmContainer *self, const TdmRdfFile *file, uint64_t *total, GError **error)
{
  g_autoptr (GArray) pieces = g_array_new (FALSE, FALSE, sizeof (TdmPiece));
  uint64_t limit = tdm_journal_limit (self->weight);

  for (size_t i = 0; i < file->n_entries && self->journal_damage == TDM_DAMAGE_NONE; i++)
    {
      if (!tdm_rdf_entry_is (&file->entries[i], TDM_RDF_JOURNAL))
        continue;

      TdmPiece piece = tdm_rdf_file_get_piece (file, &file->entries[i]);
      uint64_t cost = MAX (piece.size, piece.stored_size);

      if (file->entries[i].version > TDM_JOURNAL_VERSION)
        {
          self->journal_damage = TDM_DAMAGE_NEWER_JOURNAL;
          break;
        }
      if (cost > limit - *total)
        {
          tdm_fail (error, TDM_ERROR_LIMIT,
                    _ ("Its call log unpacks to more than %s, the limit for a file of its size"),
                    tdm_format_size (&(TdmUnits){ 0 }, limit).text);
          return NULL;
        }
      *total += cost;
      self->journal_damage = piece.damage != TDM_DAMAGE_NONE ? TDM_DAMAGE_JOURNAL : TDM_DAMAGE_NONE;
      g_array_append_val (pieces, piece);
    }
  return g_steal_pointer (&pieces);
}

bool
tdm_rdf_read_journal (TdmContainer *self, const TdmSource *source, GCancellable *cancellable, GError **error)
{
  g_auto (TdmRdfFile) file = { 0 };
  uint64_t total = 0;
  g_autoptr (GArray) pieces =
      tdm_rdf_file_open (&file, source, error) ? list_pieces (self, &file, &total, error) : NULL;

  if (pieces == NULL)
    return false;
  if (total > 0 && (self->journal = tdm_try_new (uint8_t, total)) == NULL)
    return tdm_fail_no_memory (error);
  for (guint i = 0; i < pieces->len && total > 0 && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const TdmPiece *piece = &g_array_index (pieces, TdmPiece, i);
      TdmPieceResult result = tdm_piece_read (piece, source, self->journal + self->journal_length);

      if (result == TDM_PIECE_NO_MEMORY)
        return tdm_fail_no_memory (error);
      if (result == TDM_PIECE_BAD)
        {
          self->journal_damage = TDM_DAMAGE_JOURNAL;
          break;
        }
      self->journal_length += piece->size;
    }
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}
