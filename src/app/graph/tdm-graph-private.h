/* SPDX-License-Identifier: MIT */

#pragma once

#include "graph/tdm-graph.h"
#include "tdm-chart.h"
#include "widgets/tdm-canvas.h"

typedef enum
{
  TDM_DRAG_NONE,
  TDM_DRAG_UNDECIDED, /* still a click */
  TDM_DRAG_RANGE,
  TDM_DRAG_PAN,
  TDM_DRAG_SIDE, /* the moment, or one end of the range */
} TdmDrag;

struct _TdmGraph
{
  TdmPane parent_instance;

  TdmCanvas *canvas;
  GtkPopoverMenu *popover;
  GtkEventController *space_watcher; /* on the window, while this is mapped */

  TdmChart chart;
  GArray *drawn_snapshots; /* those that the chart's markers refer to */
  bool is_slim;
  TdmSide active_side; /* the one last dragged, which the keys move */

  bool hovering;
  double pointer_x;
  double pointer_y;
  double motion_x; /* where the real pointer was last */
  double motion_y;
  bool line_is_keyed; /* the keyboard put the pointer's line there, at the selection */
  bool space_is_down;
  TdmDrag drag;
  bool grabs_side;    /* the press was on the selection's line */
  bool press_is_used; /* on something that the chart shows, so its release selects nothing */
  double drag_x;
  uint64_t drag_ticks;
  TdmViewport gesture_view; /* when the pan or the pinch began */
};

/* The slim graph is an overview: it shows all of the trace and every series, whatever the full one does. */
const TdmTimeline *tdm_graph_get_timeline (TdmGraph *self);
TdmViewport tdm_graph_get_view (TdmGraph *self);
/* The failed allocation whose mark is at the point, or NULL. */
const TdmFailure *tdm_graph_find_failure (TdmGraph *self, double x, double y);

/* Call when the pointer has moved. */
void tdm_graph_refresh_overlay (TdmGraph *self);

/* tdm-graph-overlay.c */
void tdm_graph_draw_overlay (void *owner, const TdmPaint *paint, TdmRect area);
/* What the graph shows, as text for a screen reader. */
char *tdm_graph_describe (TdmGraph *self);

/* tdm-graph-input.c */
void tdm_graph_init_input (TdmGraph *self);
void tdm_graph_show_menu (TdmGraph *self, double x, double y);

/* tdm-graph-keys.c */
gboolean tdm_graph_press_key (TdmGraph *self, guint key, guint code, GdkModifierType modifiers);
