/* SPDX-License-Identifier: MIT */

#include "shell/tdm-preview.h"

#include <glib/gi18n.h>

#include "settings/tdm-settings.h"
#include "tdm-chart.h"
#include "widgets/tdm-canvas.h"
#include "widgets/tdm-controls.h"

struct _TdmPreview
{
  AdwBin parent_instance;

  TdmTimeline *timeline;
};

G_DEFINE_FINAL_TYPE (TdmPreview, tdm_preview, ADW_TYPE_BIN)

static void
draw (void *owner, const TdmPaint *paint, TdmRect area)
{
  const TdmTimeline *timeline = TDM_PREVIEW (owner)->timeline;
  const TdmTrace *trace = tdm_timeline_get_trace (timeline);
  TdmChartSpec spec = { .timeline = timeline,
                        .view = { 0, trace->duration },
                        .units = { .ticks_per_second = trace->ticks_per_second },
                        .scale = gtk_widget_get_scale_factor (owner) };
  g_auto (TdmChart) chart = { 0 };

  tdm_settings_get_units (tdm_settings_get_default (), &spec.units);
  tdm_chart_draw (&chart, &spec, paint, area);
}

void
tdm_preview_set_timeline (TdmPreview *self, TdmTimeline *timeline)
{
  static const TdmPainter painter = { .draw = draw };
  TdmCanvas *canvas = timeline != NULL ? g_object_new (TDM_TYPE_CANVAS, NULL) : NULL;

  g_clear_pointer (&self->timeline, tdm_timeline_free);
  self->timeline = timeline;
  if (canvas != NULL)
    {
      tdm_canvas_set_painter (canvas, &painter, self);
      tdm_widget_describe (canvas, _ ("Virtual memory of the trace that is opening"), NULL);
    }
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (canvas));
  gtk_widget_set_visible (GTK_WIDGET (self), timeline != NULL);
}

static void
tdm_preview_finalize (GObject *object)
{
  g_clear_pointer (&TDM_PREVIEW (object)->timeline, tdm_timeline_free);
  G_OBJECT_CLASS (tdm_preview_parent_class)->finalize (object);
}

static void
tdm_preview_class_init (TdmPreviewClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tdm_preview_finalize;
}

static void
tdm_preview_init (TdmPreview *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}
