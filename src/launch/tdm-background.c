/* SPDX-License-Identifier: MIT */

#include "tdm-background.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tdm-record-protocol.h"

#define SIGNAL_STATUS_BASE 128
#define MOST_DESCRIBED 5

typedef struct
{
  pid_t process_id;
  int status;
} Failure;

struct _TdmBackground
{
  char *marker;
  bool adopts;
  GHashTable *counted; /* the ids of the processes whose statuses count */
  GArray *failures;    /* Failure, in order */
};

int
tdm_shell_status (int wait_status)
{
  return WIFEXITED (wait_status) ? WEXITSTATUS (wait_status) : SIGNAL_STATUS_BASE + WTERMSIG (wait_status);
}

TdmBackground *
tdm_background_new (const char *marker, bool adopts)
{
  TdmBackground *self = g_new (TdmBackground, 1);

  *self = (TdmBackground){
    .marker = g_strdup (marker),
    .adopts = adopts && prctl (PR_SET_CHILD_SUBREAPER, 1) == 0,
    .counted = g_hash_table_new (NULL, NULL),
    .failures = g_array_new (FALSE, FALSE, sizeof (Failure)),
  };
  return self;
}

void
tdm_background_free (TdmBackground *self)
{
  if (self->adopts)
    prctl (PR_SET_CHILD_SUBREAPER, 0);
  g_hash_table_unref (self->counted);
  g_array_unref (self->failures);
  g_free (self->marker);
  g_free (self);
}

/* A file of /proc/PID, or NULL. */
static char *
read_process_file (pid_t process_id, const char *name, gsize *size)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/%s", process_id, name);
  char *contents = NULL;

  g_file_get_contents (path, &contents, size, NULL);
  return contents;
}

void
tdm_background_count (TdmBackground *self, pid_t process_id)
{
  g_hash_table_add (self->counted, GINT_TO_POINTER (process_id));
}

void
tdm_background_reap (TdmBackground *self, pid_t program)
{
  while (self->adopts)
    {
      siginfo_t ended = { 0 };
      int wait_status;

      if (waitid (P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid == 0
          || ended.si_pid == program || waitpid (ended.si_pid, &wait_status, 0) < 0)
        return;

      Failure failure = { .process_id = ended.si_pid, .status = tdm_shell_status (wait_status) };

      if (failure.status != 0)
        g_array_append_val (self->failures, failure);
    }
}

int
tdm_background_get_status (const TdmBackground *self)
{
  for (guint i = 0; i < self->failures->len; i++)
    {
      const Failure *failure = &g_array_index (self->failures, Failure, i);

      if (g_hash_table_contains (self->counted, GINT_TO_POINTER (failure->process_id)))
        return failure->status;
    }
  return 0;
}

bool
tdm_background_is_empty (const TdmBackground *self)
{
  siginfo_t child;

  return self->adopts && waitid (P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) != 0 && errno == ECHILD;
}

/* One that is ending has lost its variables, and has no status yet. */
static bool
belongs (const TdmBackground *self, pid_t process_id)
{
  if (self->adopts && g_hash_table_contains (self->counted, GINT_TO_POINTER (process_id))
      && tdm_process_get_parent (process_id) == getpid ())
    return true;

  gsize size;
  g_autofree char *variables = read_process_file (process_id, "environ", &size);

  return variables != NULL && memmem (variables, size, self->marker, strlen (self->marker)) != NULL;
}

/* Of pid_t. */
static GArray *
list_running (const TdmBackground *self, guint most)
{
  GArray *running = g_array_new (FALSE, FALSE, sizeof (pid_t));
  g_autoptr (GDir) processes = g_dir_open ("/proc", 0, NULL);
  const char *name;

  while (processes != NULL && running->len < most && (name = g_dir_read_name (processes)) != NULL)
    {
      pid_t process_id = (pid_t) strtol (name, NULL, 10);

      if (process_id > 0 && belongs (self, process_id))
        g_array_append_val (running, process_id);
    }
  return running;
}

bool
tdm_background_is_running (const TdmBackground *self)
{
  g_autoptr (GArray) running = list_running (self, 1);

  return running->len > 0;
}

char *
tdm_background_describe (const TdmBackground *self)
{
  g_autoptr (GArray) running = list_running (self, MOST_DESCRIBED + 1);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < MIN (running->len, MOST_DESCRIBED); i++)
    {
      pid_t process_id = g_array_index (running, pid_t, i);
      g_autofree char *name = read_process_file (process_id, "comm", NULL);

      if (i > 0)
        g_string_append (text, ", ");
      g_string_append_printf (text, "%s (%d)", name != NULL ? g_strchomp (name) : "?", process_id);
    }
  if (running->len > MOST_DESCRIBED)
    g_string_append (text, ", …");
  return running->len > 0 ? g_utf8_make_valid (text->str, -1) : NULL;
}
