/* SPDX-License-Identifier: MIT */

#include "tdm-frame-tree.h"

#include "tdm-counters.h"
#include "tdm-sort.h"
#include "tdm-work-table.h"

#include <glib/gi18n.h>

/* The counters follow two columns in the tables of frames and of submits. */
#define FIRST_COUNTER 2

enum
{
  COLUMN_NAME,
  COLUMN_KIND,
  COLUMN_DRAWS,
  COLUMN_DISPATCHES,
  COLUMN_ATTACHMENTS,
  COLUMN_GPU_TIME,
  COLUMN_FIRST_COUNTER
};

typedef struct
{
  TdmTable *frames;
  TdmTable *submits;
  TdmTable *work;
  uint64_t *frame_rows;  /* of each frame, and then of what follows the last */
  uint64_t *submit_rows; /* of each submit in @work, and then its end */
  const char *frame_noun;
} Tree;

/* A frame has no row of work, and only a submit's own row has a submit. */
typedef struct
{
  uint32_t frame;
  uint32_t work_row;
  uint32_t submit;
} Place;

static Place
locate (const Tree *tree, uint32_t row)
{
  uint32_t n_frames = tree->frames->n_rows;
  uint32_t frame = tdm_count_up_to (tree->frame_rows, n_frames + 1, row) - 1;

  if (frame < n_frames && tree->frame_rows[frame] == row)
    return (Place){ .frame = frame, .work_row = TDM_NONE, .submit = TDM_NONE };

  uint32_t work_row = row - MIN (frame + 1, n_frames);
  uint32_t submit = tdm_count_up_to (tree->submit_rows, tree->submits->n_rows, work_row) - 1;

  return (Place){
    .frame = frame < n_frames ? frame : TDM_NONE,
    .work_row = work_row,
    .submit = tree->submit_rows[submit] == work_row ? submit : TDM_NONE,
  };
}

static TdmCell
add_up_frame (const Tree *tree, uint32_t frame, uint32_t column, TdmScratch *scratch)
{
  uint64_t sum = 0;

  for (uint64_t row = tree->frame_rows[frame] - frame; row < tree->frame_rows[frame + 1] - frame - 1;
       row += tdm_work_table_count_inside (tree->work, row) + 1)
    sum += tdm_table_get_cell (tree->work, row, column, scratch).number;
  return tdm_cell_if_known (TDM_CELL_COUNT, sum);
}

/* That of a frame is its submits' together. */
static TdmCell
get_gpu_time (const Tree *tree, Place place)
{
  bool is_frame = place.work_row == TDM_NONE;
  uint64_t end = is_frame ? tree->frame_rows[place.frame + 1] - place.frame - 1 : place.work_row + 1;
  TdmCell sum = TDM_NULL_CELL;

  for (uint64_t row = is_frame ? tree->frame_rows[place.frame] - place.frame : place.work_row; row < end;
       row += tdm_work_table_count_inside (tree->work, row) + 1)
    {
      TdmViewport span = tdm_work_table_get_gpu_span (tree->work, row);

      if (span.from != UINT64_MAX)
        sum = tdm_cell_duration (sum.number + span.to - span.from);
    }
  return sum;
}

static TdmCell
get_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  const Tree *tree = data;
  Place place = locate (tree, row);

  if (column == COLUMN_GPU_TIME)
    return get_gpu_time (tree, place);
  if (column >= COLUMN_FIRST_COUNTER && place.work_row == TDM_NONE)
    return tdm_table_get_cell (tree->frames, place.frame, column - COLUMN_FIRST_COUNTER + FIRST_COUNTER,
                               scratch);
  if (place.submit != TDM_NONE && (column >= COLUMN_FIRST_COUNTER || column == COLUMN_KIND))
    return tdm_table_get_cell (tree->submits, place.submit,
                               column == COLUMN_KIND ? column : column - COLUMN_FIRST_COUNTER + FIRST_COUNTER,
                               scratch);
  if (place.work_row != TDM_NONE)
    {
      TdmCell cell = column < COLUMN_FIRST_COUNTER
                         ? tdm_table_get_cell (tree->work, place.work_row, column, scratch)
                         : TDM_NULL_CELL;

      return cell.kind == TDM_CELL_COUNT && cell.number == 0 ? TDM_NULL_CELL : cell;
    }
  if (column == COLUMN_DRAWS || column == COLUMN_DISPATCHES)
    return add_up_frame (tree, place.frame, column, scratch);
  g_string_printf (tdm_scratch_begin_text (scratch), "%s %u", tree->frame_noun, place.frame + 1);
  return column == COLUMN_NAME ? tdm_cell_text (scratch->text->str) : TDM_NULL_CELL;
}

static uint32_t
get_depth (const void *data, uint32_t row)
{
  const TdmTable *work = ((const Tree *) data)->work;
  Place place = locate (data, row);

  if (place.work_row == TDM_NONE)
    return 0;

  uint32_t depth = work->kind.get_depth (work->data, place.work_row);

  return place.frame != TDM_NONE ? depth + 1 : depth;
}

static bool
starts_folded (const void *data, uint32_t row)
{
  return get_depth (data, row) == 0;
}

static uint32_t
count_inside (const void *data, uint32_t row)
{
  const Tree *tree = data;
  Place place = locate (tree, row);

  return place.work_row == TDM_NONE ? tree->frame_rows[place.frame + 1] - row - 1
                                    : tdm_work_table_count_inside (tree->work, place.work_row);
}

static void
tree_free (void *data)
{
  Tree *tree = data;

  tdm_table_unref (tree->frames);
  tdm_table_unref (tree->submits);
  tdm_table_unref (tree->work);
  g_free (tree->frame_rows);
  g_free (tree->submit_rows);
  g_free (tree);
}

TdmTable *
tdm_frame_tree_new (const TdmTrace *trace)
{
  static const TdmColumn columns[] = {
    {
        .key = "name",
        .title = N_ ("Name"),
        .explanation = N_ ("A frame, a submit, or the work inside one."),
        .kind = TDM_CELL_TEXT,
        .flags = TDM_COLUMN_TREE | TDM_COLUMN_WIDE,
        .priority = TDM_PRIORITY_ESSENTIAL,
    },
    {
        .key = "kind",
        .title = N_ ("Kind"),
        .explanation =
            N_ ("Whether it is a submit, a command buffer, a label, a render pass or an attachment."),
        .kind = TDM_CELL_WORD,
        .flags = TDM_COLUMN_EXTRA,
    },
    {
        .key = "draws",
        .title = N_ ("Draws"),
        .explanation = N_ ("How many draw calls it has."),
        .kind = TDM_CELL_COUNT,
    },
    {
        .key = "dispatches",
        .title = N_ ("Dispatches"),
        .explanation = N_ ("How many compute dispatches it has."),
        .kind = TDM_CELL_COUNT,
        .priority = TDM_PRIORITY_LOW,
    },
    {
        .key = "attachment_bytes",
        .title = N_ ("Attachments"),
        .explanation = N_ ("The size of the images that it draws into."),
        .kind = TDM_CELL_BYTES,
        .priority = TDM_PRIORITY_LOW,
    },
    {
        .key = "gpu_ticks",
        .title = N_ ("GPU time"),
        .explanation = N_ ("How long the GPU worked on it."),
        .kind = TDM_CELL_DURATION,
        .priority = TDM_PRIORITY_HIGH,
    },
    TDM_COUNTER_COLUMNS,
  };
  static const char *const leading[] = { "name",        "duration_ticks", "gpu_ticks", "allocated_bytes",
                                         "freed_bytes", "peak_bytes",     NULL };
  static const TdmTableKind kind = {
    .columns = columns,
    .n_columns = G_N_ELEMENTS (columns),
    .get_cell = get_cell,
    .get_depth = get_depth,
    .starts_folded = starts_folded,
    .leading = leading,
    .count_inside = count_inside,
  };
  g_autoptr (TdmFrames) frames = tdm_frames_new (trace);
  Tree tree = {
    .frames = tdm_frame_table_new (frames),
    .submits = tdm_submit_table_new (frames, TDM_NONE),
    .work = tdm_work_table_new (trace, 0, trace->submits.length, true),
    .frame_rows = g_new0 (uint64_t, trace->presents.length + 1),
    .submit_rows = g_new0 (uint64_t, trace->submits.length + 1),
    .frame_noun = tdm_trace_get_noun (trace, TDM_NOUN_FRAME, _ ("Frame")),
  };

  /* The work ends early where there is too much of it. */
  for (uint32_t submit = 0; submit < trace->submits.length; submit++)
    {
      uint64_t row = tree.submit_rows[submit];

      tree.submit_rows[submit + 1] =
          row < tree.work->n_rows ? row + tdm_work_table_count_inside (tree.work, row) + 1 : row;
    }
  for (uint32_t frame = 0; frame < trace->presents.length; frame++)
    {
      uint32_t first;
      uint32_t count;

      tdm_frames_get_submits (frames, frame, &first, &count);
      tree.frame_rows[frame + 1] = tree.submit_rows[first + count] + frame + 1;
    }
  return tdm_table_new (&kind, tree.frames->n_rows + tree.work->n_rows, g_memdup2 (&tree, sizeof tree),
                        tree_free);
}

TdmViewport
tdm_frame_tree_get_span (const TdmTable *table, uint32_t row)
{
  const Tree *tree = table->data;
  Place place = locate (tree, row);
  uint64_t ticks;

  if (place.work_row == TDM_NONE)
    return tdm_frames_table_get_span (tree->frames, place.frame);
  if (place.submit != TDM_NONE)
    return tdm_frames_table_get_span (tree->submits, place.submit);
  if (tdm_work_table_get_timing (tree->work, place.work_row) != TDM_NONE)
    return tdm_work_table_get_gpu_span (tree->work, place.work_row);
  tdm_work_table_get_resource (tree->work, place.work_row, &ticks);
  return (TdmViewport){ .from = ticks, .to = ticks };
}

uint32_t
tdm_frame_tree_get_resource (const TdmTable *table, uint32_t row)
{
  Place place = locate (table->data, row);
  uint64_t ticks;

  return place.work_row != TDM_NONE
             ? tdm_work_table_get_resource (((const Tree *) table->data)->work, place.work_row, &ticks)
             : TDM_NONE;
}

uint32_t
tdm_frame_tree_find (const TdmTable *table, uint64_t ticks)
{
  const Tree *tree = table->data;
  uint32_t n_frames = tree->frames->n_rows;
  uint32_t frame = TDM_BISECT (i, n_frames, tdm_frames_table_get_span (tree->frames, i).to < ticks);

  if (frame < n_frames || tree->frame_rows[n_frames] == table->n_rows)
    return tree->frame_rows[MIN (frame, n_frames - 1)];

  uint32_t submit =
      TDM_BISECT (i, tree->submits->n_rows - 1, tdm_frames_table_get_span (tree->submits, i).to < ticks);

  return MIN (tree->submit_rows[submit] + n_frames, table->n_rows - 1);
}

uint32_t
tdm_frame_tree_get_timing (const TdmTable *table, uint32_t row)
{
  Place place = locate (table->data, row);

  return place.work_row != TDM_NONE
             ? tdm_work_table_get_timing (((const Tree *) table->data)->work, place.work_row)
             : TDM_NONE;
}

uint32_t
tdm_frame_tree_find_timing (const TdmTable *table, uint32_t timing)
{
  const Tree *tree = table->data;
  uint32_t row = tdm_work_table_find_timing (tree->work, timing);

  return row != TDM_NONE
             ? row + (uint32_t) TDM_BISECT (i, tree->frames->n_rows, tree->frame_rows[i] - i <= row)
             : TDM_NONE;
}
