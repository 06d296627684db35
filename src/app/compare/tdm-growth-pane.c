/* SPDX-License-Identifier: MIT */

#include "compare/tdm-growth-pane.h"

#include "tdm-growth.h"
#include "widgets/tdm-group-chooser.h"
#include "widgets/tdm-member-list.h"

struct _TdmGrowthPane
{
  TdmPane parent_instance;

  TdmTableView *table;
  TdmGroupChooser *grouping;
  GtkLabel *moments_label;
  GtkEditable *pattern;
  TdmMemberList *members;

  TdmJob *job;
};

G_DEFINE_FINAL_TYPE (TdmGrowthPane, tdm_growth_pane, TDM_TYPE_PANE)

typedef struct
{
  TdmTrace *trace;
  GArray *ticks; /* none for the whole run */
  bool lacks_moments;
  TdmGrouping grouping;
  TdmTable *table;
} Request;

static void
work (void *data, GCancellable *cancellable)
{
  Request *request = data;

  if (!request->lacks_moments)
    request->table = tdm_growth_table_new (request->trace,
                                           (TdmGrowthQuery){ (const uint64_t *) request->ticks->data,
                                                             request->ticks->len, request->grouping, true },
                                           cancellable);
}

static void
request_clear (void *data)
{
  Request *request = data;

  tdm_trace_unref (request->trace);
  g_array_unref (request->ticks);
  g_clear_pointer (&request->table, tdm_table_unref);
}

static void
on_done (void *owner, void *data)
{
  TdmGrowthPane *self = owner;
  const Request *request = data;

  if (!request->lacks_moments)
    tdm_table_view_set_empty_text (self->table, _ ("Too Many Snapshots"),
                                   _ ("Select some on the Timeline page to follow the groups over those."));
  else
    tdm_table_view_set_empty_text (
        self->table, _ ("Three Snapshots Needed"),
        _ ("Fewer match the pattern. Clear it to follow the groups over the whole run."));
  tdm_table_view_set_table (self->table, request->table);
}

/* Over the snapshots that match the pattern or are selected; without enough of those, over the whole run. */
static void
request_table (TdmGrowthPane *self)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (self);
  const char *pattern = gtk_editable_get_text (self->pattern);
  g_autoptr (GArray) chosen = tdm_snapshots_new ();
  g_autofree char *file = g_filename_display_basename (view_state->trace->path);

  for (guint i = 0; i < view_state->snapshots->len; i++)
    if (*pattern != '\0'
        || (view_state->selected->len >= TDM_GROWTH_LEAST_MOMENTS
            && tdm_snapshots_find (view_state->selected, tdm_snapshots_get (view_state->snapshots, i)) >= 0))
      tdm_snapshots_append (chosen, tdm_snapshots_get (view_state->snapshots, i));

  GArray *ticks = tdm_snapshots_list_times (chosen, *pattern != '\0' ? pattern : NULL);
  g_autofree char *name = tdm_text_printable (file);

  g_autofree char *over =
      ticks->len >= TDM_GROWTH_LEAST_MOMENTS || *pattern != '\0'
          ? g_strdup_printf (ngettext ("Over %u snapshot", "Over %u snapshots", ticks->len), ticks->len)
          : g_strdup (_ ("Over the whole run"));

  if (view_state->other == NULL)
    gtk_label_set_text (self->moments_label, over);
  else
    tdm_label_printf (self->moments_label, "%s · %s", name, over);
  if (ticks->len < TDM_GROWTH_LEAST_MOMENTS)
    g_array_set_size (ticks, 0);
  gtk_widget_set_visible (GTK_WIDGET (self->pattern),
                          view_state->snapshots->len >= TDM_GROWTH_LEAST_MOMENTS || *pattern != '\0');
  tdm_job_submit (self->job,
                  &(Request){ tdm_trace_ref (view_state->trace), ticks, ticks->len == 0 && *pattern != '\0',
                              tdm_group_chooser_get_grouping (self->grouping) },
                  sizeof (Request));
}

static void
draw_trend (void *owner, const TdmTable *table, uint32_t row, const TdmPaint *paint, TdmRect area)
{
  const TdmTally *tallies = tdm_group_table_get_tallies (table, row);
  uint32_t n_moments = tdm_table_get_groups (table)->groups->n_moments;
  bool counts = tdm_group_table_get (table, row)->usage == TDM_USAGE_OBJECT;
  TdmColor color = tdm_growth_table_get_verdict (table, row) == TDM_VERDICT_GROWING
                       ? paint->palette->increase
                       : paint->palette->usages[TDM_USAGE_HEAP];
  double step = MIN (area.width / n_moments, area.height);
  int64_t highest = 1;

  for (uint32_t i = 0; i < n_moments; i++)
    highest = MAX (highest, counts ? tallies[i].count : tallies[i].bytes);
  for (uint32_t i = 0; i < n_moments; i++)
    {
      double height =
          MAX (area.height * (double) (counts ? tallies[i].count : tallies[i].bytes) / (double) highest, 1);

      tdm_paint_fill (paint, (TdmRect){ i * step, area.height - height, step - (step > 4 ? 2 : 0), height },
                      color, 1);
    }
}

static TdmTable *
find_members (const TdmMemberQuery *query)
{
  return tdm_growth_table_get_members (query->source, query->row);
}

static void
show_members (TdmGrowthPane *self)
{
  const TdmTable *table = tdm_table_view_get_table (self->table);
  uint32_t row = tdm_table_view_get_first_selected (self->table);

  if (row == TDM_NONE || tdm_group_table_get (table, row)->remainder != NULL)
    tdm_member_list_show (self->members, NULL);
  else
    tdm_member_list_show (self->members, &(TdmMemberQuery){ find_members, tdm_table_ref (table), row });
}

static void
tdm_growth_pane_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  if (changes & (TDM_CHANGED_TRACE | TDM_CHANGED_OTHER | TDM_CHANGED_SNAPSHOTS | TDM_CHANGED_SELECTED))
    request_table (TDM_GROWTH_PANE (pane));
}

static void
tdm_growth_pane_class_init (TdmGrowthPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TDM_PANE_CLASS (klass)->update = tdm_growth_pane_update;
  g_type_ensure (TDM_TYPE_GROUP_CHOOSER);
  g_type_ensure (TDM_TYPE_MEMBER_LIST);
  g_type_ensure (TDM_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("compare/tdm-growth-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmGrowthPane, table);
  gtk_widget_class_bind_template_child (widget_class, TdmGrowthPane, moments_label);
  gtk_widget_class_bind_template_child (widget_class, TdmGrowthPane, members);
  gtk_widget_class_bind_template_child (widget_class, TdmGrowthPane, grouping);
  gtk_widget_class_bind_template_child (widget_class, TdmGrowthPane, pattern);
  gtk_widget_class_bind_template_callback (widget_class, request_table);
  gtk_widget_class_bind_template_callback (widget_class, show_members);
}

static void
tdm_growth_pane_init (TdmGrowthPane *self)
{
  static const TdmJobKind kind = {
    .work = work, .done = on_done, .clear = request_clear, .interrupts = true, .scans_trace = true
  };
  static const TdmPictureColumn trend = { N_ ("Trend"), "delta_resources", 100, 24, draw_trend };

  gtk_widget_init_template (GTK_WIDGET (self));
  tdm_pane_add_job (self, &self->job, &kind);
  tdm_table_view_set_picture (self->table, &trend, self);
  tdm_table_view_set_empty_text (self->table, _ ("Following the Groups…"), NULL);
}
