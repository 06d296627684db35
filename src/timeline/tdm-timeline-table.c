/* SPDX-License-Identifier: MIT */

#include <glib/gi18n.h>

#include "tdm-timeline.h"

enum
{
  COLUMN_FROM,
  COLUMN_TO,
  COLUMN_AT,
  COLUMN_TOTAL,
  COLUMN_FIRST_SERIES
};

typedef struct
{
  GArray *buckets;
  TdmColumn columns[COLUMN_FIRST_SERIES + TDM_MAX_SERIES];
  char *keys[TDM_MAX_SERIES + 1];
  size_t series[TDM_MAX_SERIES];
} Rows;

static TdmCell
get_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  const Rows *rows = data;
  const TdmBucket *bucket = &g_array_index (rows->buckets, TdmBucket, row);
  const uint64_t leading[] = { bucket->from, bucket->to, bucket->at, bucket->total };

  return tdm_cell_number (rows->columns[column].kind,
                          column < COLUMN_FIRST_SERIES
                              ? leading[column]
                              : (uint64_t) bucket->values[rows->series[column - COLUMN_FIRST_SERIES]]);
}

static void
rows_free (void *data)
{
  g_array_unref (((Rows *) data)->buckets);
  for (char **key = ((Rows *) data)->keys; *key != NULL; key++)
    g_free (*key);
  g_free (data);
}

static TdmFeatures
get_needs (const TdmSeries *series)
{
  if (series->kind == TDM_SERIES_OF_HEAP)
    return tdm_heap_words[series->number].needs;
  return series->kind == TDM_SERIES_OF_USAGE ? tdm_usage_words[series->number].needs : 0;
}

TdmTable *
tdm_timeline_table_new (const TdmTimeline *timeline, GArray *buckets)
{
  TdmMode mode = tdm_timeline_get_mode (timeline);
  TdmCellKind kind = mode == TDM_MODE_COUNT ? TDM_CELL_COUNT : TDM_CELL_BYTES;
  Rows *rows = g_new0 (Rows, 1);
  uint32_t n_series = 0;

  rows->buckets = buckets;
  rows->columns[COLUMN_FROM] = (TdmColumn){
    .key = "from_ticks",
    .title = N_ ("From"),
    .explanation = N_ ("When the bucket starts."),
    .kind = TDM_CELL_TICKS,
    .priority = TDM_PRIORITY_ESSENTIAL,
  };
  rows->columns[COLUMN_TO] = (TdmColumn){
    .key = "to_ticks",
    .title = N_ ("To"),
    .explanation = N_ ("When it ends."),
    .kind = TDM_CELL_TICKS,
    .flags = TDM_COLUMN_EXTRA,
  };
  rows->columns[COLUMN_AT] = (TdmColumn){
    .key = "at_ticks",
    .title = N_ ("Peak at"),
    .explanation = N_ ("When the total is highest in it."),
    .kind = TDM_CELL_TICKS,
  };
  rows->columns[COLUMN_TOTAL] = (TdmColumn){
    .key = "total",
    .title = N_ ("Total"),
    .explanation = N_ ("The sum of the series at that time."),
    .kind = kind,
    .priority = TDM_PRIORITY_ESSENTIAL,
  };
  for (size_t series = 0; series < tdm_timeline_count_series (timeline); series++)
    if (!tdm_series_set_has (tdm_timeline_get_hidden (timeline), series))
      {
        const TdmSeries *named = tdm_timeline_get_series (timeline, series);

        rows->keys[n_series] = g_strconcat ("values.", named->key, NULL);
        rows->columns[COLUMN_FIRST_SERIES + n_series] = (TdmColumn){
          .key = rows->keys[n_series],
          .title = named->title,
          .kind = kind,
          .flags = TDM_COLUMN_NAMED,
          .needs = get_needs (named),
        };
        rows->series[n_series++] = series;
      }
  return tdm_table_new (&(TdmTableKind){ .columns = rows->columns,
                                         .n_columns = COLUMN_FIRST_SERIES + n_series,
                                         .get_cell = get_cell },
                        buckets->len, rows, rows_free);
}
