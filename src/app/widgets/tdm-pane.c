/* SPDX-License-Identifier: MIT */

#include "widgets/tdm-pane.h"

#include "widgets/tdm-wrap-box.h"

typedef struct
{
  TdmSession *session;
  TdmChanges missed;
  GSList *jobs; /* TdmJob ** */
} TdmPanePrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (TdmPane, tdm_pane, GTK_TYPE_BOX)

static void
catch_up (TdmPane *self)
{
  TdmPanePrivate *priv = tdm_pane_get_instance_private (self);
  TdmChanges changes = priv->missed;

  priv->missed = 0;
  if (changes != 0 && TDM_PANE_GET_CLASS (self)->update != NULL)
    TDM_PANE_GET_CLASS (self)->update (self, tdm_session_get_view_state (priv->session), changes);
}

static void
forget_trace (TdmPane *self)
{
  if (TDM_PANE_GET_CLASS (self)->forget_trace != NULL)
    TDM_PANE_GET_CLASS (self)->forget_trace (self);
}

static void
on_changed (TdmPane *self, TdmChanges changes)
{
  TdmPanePrivate *priv = tdm_pane_get_instance_private (self);

  priv->missed |= changes;
  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    catch_up (self);
  else if ((changes & TDM_CHANGED_TRACE) && !(priv->missed & TDM_CHANGED_SESSION))
    forget_trace (self);
}

void
tdm_pane_set_session (TdmPane *self, TdmSession *session)
{
  TdmPanePrivate *priv = tdm_pane_get_instance_private (self);

  if (priv->session == session)
    return;
  if (priv->session != NULL)
    g_signal_handlers_disconnect_by_data (priv->session, self);
  g_set_object (&priv->session, session);
  g_signal_connect_object (session, "changed", G_CALLBACK (on_changed), self, G_CONNECT_SWAPPED);
  on_changed (self, TDM_CHANGED_ALL);
}

TdmSession *
tdm_pane_get_session (void *self)
{
  TdmPanePrivate *priv = tdm_pane_get_instance_private (self);

  if (priv->session == NULL)
    tdm_pane_set_session (
        self, tdm_pane_get_session (gtk_widget_get_ancestor (gtk_widget_get_parent (self), TDM_TYPE_PANE)));
  return priv->session;
}

const TdmViewState *
tdm_pane_get_view_state (void *self)
{
  return tdm_session_get_view_state (tdm_pane_get_session (self));
}

const TdmProfile *
tdm_pane_get_profile (void *self)
{
  return &tdm_pane_get_view_state (self)->units.profile;
}

static bool
admit_job (void *self, const TdmJobKind *kind)
{
  return tdm_session_admit_job (tdm_pane_get_session (self), kind);
}

void
tdm_pane_add_job (void *self, TdmJob **job, const TdmJobKind *kind)
{
  TdmPanePrivate *priv = tdm_pane_get_instance_private (self);

  *job = tdm_job_new (kind, self, admit_job);
  priv->jobs = g_slist_prepend (priv->jobs, job);
}

static void
clear_job (void *job)
{
  g_clear_pointer ((TdmJob **) job, tdm_job_free);
}

static void
tdm_pane_dispose (GObject *object)
{
  TdmPanePrivate *priv = tdm_pane_get_instance_private (TDM_PANE (object));

  g_clear_slist (&priv->jobs, clear_job);
  G_OBJECT_CLASS (tdm_pane_parent_class)->dispose (object);
}

static void
tdm_pane_map (GtkWidget *widget)
{
  tdm_pane_get_session (widget);
  catch_up (TDM_PANE (widget));
  GTK_WIDGET_CLASS (tdm_pane_parent_class)->map (widget);
}

/* GTK 4.8 refs each widget that is hidden with the focus inside, and lets go only of a frame's last one.
 * A pane that it forgot would keep its trace for good. Taking the focus away settles that at once. */
static void
tdm_pane_unmap (GtkWidget *widget)
{
  GtkRoot *root = gtk_widget_get_root (widget);
  GtkWidget *focus = gtk_root_get_focus (root);

  if (focus != NULL && gtk_widget_is_ancestor (focus, widget))
    gtk_root_set_focus (root, NULL);
  GTK_WIDGET_CLASS (tdm_pane_parent_class)->unmap (widget);
}

static void
tdm_pane_finalize (GObject *object)
{
  TdmPanePrivate *priv = tdm_pane_get_instance_private (TDM_PANE (object));

  g_clear_object (&priv->session);
  G_OBJECT_CLASS (tdm_pane_parent_class)->finalize (object);
}

static void
tdm_pane_class_init (TdmPaneClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = tdm_pane_dispose;
  G_OBJECT_CLASS (klass)->finalize = tdm_pane_finalize;
  GTK_WIDGET_CLASS (klass)->map = tdm_pane_map;
  GTK_WIDGET_CLASS (klass)->unmap = tdm_pane_unmap;
  g_type_ensure (TDM_TYPE_TOOLBAR);
}

static void
tdm_pane_init (TdmPane *self)
{
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
}

gboolean
tdm_pane_focus_as_one (GtkWidget *pane, GtkDirectionType direction)
{
  bool is_tab = direction == GTK_DIR_TAB_FORWARD || direction == GTK_DIR_TAB_BACKWARD;

  if (is_tab && gtk_widget_get_focus_child (pane) != NULL)
    return FALSE;
  return GTK_WIDGET_CLASS (tdm_pane_parent_class)->focus (pane, direction);
}
