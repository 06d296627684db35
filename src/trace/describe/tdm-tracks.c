/* SPDX-License-Identifier: MIT */

#include "tdm-tracks.h"

#include <stdlib.h>

#include "tdm-sort.h"

bool
tdm_tracks_add (TdmTracks *self, const char *title, uint32_t depth, TdmSlice slice, const char *name)
{
  TdmSliceRow wanted = { .title = tdm_strings_intern (&self->strings, title, strlen (title)),
                         .depth = depth };
  size_t row = 0;

  slice.name = tdm_strings_intern (&self->strings, name, strlen (name));
  if (wanted.title == TDM_NONE || slice.name == TDM_NONE
      || !tdm_vector_reserve (&self->rows.vector, 1, sizeof wanted))
    return false;
  while (row < self->rows.length
         && (self->rows.items[row].title != wanted.title || self->rows.items[row].depth != depth))
    row++;
  if (row == TDM_MAX_SLICE_ROWS)
    return true;
  if (row == self->rows.length)
    self->rows.items[self->rows.length++] = wanted;

  TdmSlice *place = tdm_vector_push (&self->rows.items[row].slices.vector, TdmSlice);

  if (place != NULL)
    *place = slice;
  return place != NULL;
}

static int
compare_rows (const void *a, const void *b)
{
  const TdmSliceRow *left = a;
  const TdmSliceRow *right = b;

  return left->title != right->title ? TDM_COMPARE (left->title, right->title)
                                     : TDM_COMPARE (left->depth, right->depth);
}

static int
compare_slices (const void *a, const void *b)
{
  return TDM_COMPARE (((const TdmSlice *) a)->from, ((const TdmSlice *) b)->from);
}

void
tdm_tracks_seal (TdmTracks *self)
{
  tdm_strings_seal (&self->strings);
  if (self->rows.length > 0)
    qsort (self->rows.items, self->rows.length, sizeof (TdmSliceRow), compare_rows);
  for (size_t i = 0; i < self->rows.length; i++)
    qsort (self->rows.items[i].slices.items, self->rows.items[i].slices.length, sizeof (TdmSlice),
           compare_slices);
}

void
tdm_tracks_clear (TdmTracks *self)
{
  for (size_t i = 0; i < self->rows.length; i++)
    tdm_vector_clear (&self->rows.items[i].slices.vector);
  tdm_vector_clear (&self->rows.vector);
  tdm_strings_clear (&self->strings);
}

size_t
tdm_slice_row_find (const TdmSliceRow *self, uint64_t ticks)
{
  size_t started = TDM_BISECT (i, self->slices.length, self->slices.items[i].from <= ticks);

  return started > 0 ? started - 1 : 0;
}
