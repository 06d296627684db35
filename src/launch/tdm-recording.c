/* SPDX-License-Identifier: MIT */

#include "tdm-recording.h"

#include <glib/gi18n.h>
#include <signal.h>
#include <unistd.h>

#include "tdm-background.h"
#include "tdm-environment.h"
#include "tdm-error.h"
#include "tdm-program.h"
#include "tdm-record-protocol.h"
#include "tdm-recording-output.h"
#include "tdm-recovery.h"
#include "tdm-trace-file.h"

#define MANIFEST "VkLayer_tidemark.json"
#define POLL_MILLISECONDS 20
#define POLLS_PER_PROGRESS 10
#define MAX_SNAPSHOT_BYTES 119

/* How long processes that the program left behind get to start recording: a game that a launcher put in
 * the background must be waited for, and a server that never ends must not. */
#define START_TIMEOUT (60 * G_TIME_SPAN_SECOND)
#define START_TIMEOUT_AFTER_MEMORY_WAS_USED (30 * G_TIME_SPAN_SECOND)
/* A process has no variables for a moment while it starts another program. */
#define QUIET_POLLS 3
/* Of the files of processes that have ended. A run of thousands must not use up our descriptors. */
#define MOST_FILES_KEPT_OPEN 100

struct _TdmRecording
{
  TdmRecordingFunc func;
  void *owner;
  GSubprocess *program;
  TdmRecordingOutput output;
  bool opengl;
  pid_t program_id;
  bool has_own_group;

  char *socket_name;
  int listener;
  GPtrArray *processes; /* TdmRecordedProcess: those that record now */
  TdmBackground *background;
  TdmRecordingOutcome outcome;
  TdmRecordingResult result;
  guint poll_source;

  gint64 last_activity;
  unsigned n_polls;
  unsigned n_quiet_polls;
  bool is_in_background;
  bool was_stopped;
  int unsent_signal; /* for those that still record when the program ends */
  unsigned n_snapshots;
};

/* NULL if Tidemark was built without the recorder. */
static char *
find_layer (void)
{
  g_autofree char *folder = tdm_program_get_folder (TDM_FOLDER_LAYER);
  g_autofree char *manifest = g_build_filename (folder, MANIFEST, NULL);

  return g_file_test (manifest, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer (&folder) : NULL;
}

static const char *
explain_missing_layer (void)
{
  if (g_getenv ("FLATPAK_ID") != NULL)
    return _ (
        "The Flatpak cannot record, because it cannot start programs outside its sandbox. Install tidemark-cli on the computer itself, record with that, and open the trace here.");
  return _ ("The recording layer is not installed. Tidemark builds it where Vulkan’s headers are.");
}

const char *
tdm_recording_get_obstacle (void)
{
  g_autofree char *layer = find_layer ();

  return layer == NULL ? explain_missing_layer () : NULL;
}

static void
set_up_child (void *own_group)
{
  signal (SIGXFSZ, SIG_DFL);
  if (own_group != NULL)
    setpgid (0, 0);
}

/* 0 once it has ended. */
static pid_t
get_running_id (GSubprocess *program)
{
  const char *text = g_subprocess_get_identifier (program);

  return text != NULL ? (pid_t) g_ascii_strtoll (text, NULL, 10) : 0;
}

static bool
spawn (TdmRecording *self, const TdmRecordingOptions *options, const char *layer, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (
      G_SUBPROCESS_FLAGS_INHERIT_FDS | (options->keep_input ? G_SUBPROCESS_FLAGS_STDIN_INHERIT : 0));

  tdm_environment_set_up (launcher, options, layer, self->output.path, self->socket_name);
  g_subprocess_launcher_set_cwd (launcher, options->folder);
  g_subprocess_launcher_set_child_setup (launcher, set_up_child, options->own_group ? self : NULL, NULL);
  if (options->output_to_stderr)
    g_subprocess_launcher_take_stdout_fd (launcher, dup (STDERR_FILENO));

  self->program = g_subprocess_launcher_spawnv (launcher, options->command, error);
  if (self->program == NULL)
    return false;
  self->program_id = get_running_id (self->program);
  self->has_own_group = options->own_group && self->program_id != 0;
  return true;
}

static void
poll_processes (TdmRecording *self)
{
  uint32_t process_id;
  int socket;

  while ((socket = tdm_launcher_accept (self->listener, &process_id)) >= 0)
    g_ptr_array_add (self->processes, tdm_recorded_process_new (socket, process_id));

  for (guint i = 0; i < self->processes->len;)
    {
      TdmRecordedFile *file = tdm_recorded_process_poll (self->processes->pdata[i], self->background);

      if (file == NULL)
        {
          i++;
          continue;
        }
      /* The name may yet go to another process. Until then, no gate must pass a helper's trace for the
       * game's. */
      if (g_strcmp0 (file->path, self->output.path) != 0)
        tdm_recorded_file_finish (file);
      if (self->result.files->len >= MOST_FILES_KEPT_OPEN && file->fd >= 0 && !file->is_unfinished)
        {
          close (file->fd);
          file->fd = -1;
        }
      g_ptr_array_add (self->result.files, file);
      g_ptr_array_remove_index (self->processes, i);
    }
}

static gint64
get_start_timeout (const TdmRecording *self)
{
  for (guint i = 0; i < self->result.files->len; i++)
    if (((const TdmRecordedFile *) self->result.files->pdata[i])->peak_bytes > 0)
      return START_TIMEOUT_AFTER_MEMORY_WAS_USED;
  return START_TIMEOUT;
}

static bool
has_program_ended (const TdmRecording *self)
{
  return g_subprocess_get_identifier (self->program) == NULL;
}

static void
signal_processes (const TdmRecording *self, int signal_number)
{
  for (guint i = 0; i < self->processes->len; i++)
    tdm_recorded_process_signal (self->processes->pdata[i], signal_number);
}

/* After the program's end. */
static bool
is_worth_waiting (TdmRecording *self, bool has_no_descendants)
{
  if (self->unsent_signal != 0)
    signal_processes (self, self->unsent_signal);
  self->unsent_signal = 0;

  bool is_busy =
      self->processes->len > 0
      || (!self->was_stopped && g_get_monotonic_time () - self->last_activity < get_start_timeout (self)
          && tdm_background_is_running (self->background));

  self->n_quiet_polls = is_busy ? 0 : self->n_quiet_polls + 1;
  if (is_busy && !self->is_in_background)
    {
      self->is_in_background = true;
      self->func (self->owner, TDM_RECORDING_IN_BACKGROUND);
    }
  return is_busy || (!has_no_descendants && self->n_quiet_polls < QUIET_POLLS);
}

bool
tdm_recording_get_progress (const TdmRecording *self, TdmRecordingProgress *progress)
{
  TdmRecordingProgress own;
  bool any = false;

  for (guint i = 0; i < self->processes->len; i++)
    if (tdm_recorded_process_get_progress (self->processes->pdata[i], &own)
        && (!any || own.peak_bytes > progress->peak_bytes))
      {
        *progress = own;
        any = true;
      }
  return any;
}

static void
serve_viewers (TdmRecording *self)
{
  TdmRecordingProgress progress;

  for (guint i = 0; i < self->processes->len; i++)
    if (tdm_recorded_process_take_request (self->processes->pdata[i]))
      g_free (tdm_recording_take_snapshot (self, NULL));
  if (self->n_polls++ % POLLS_PER_PROGRESS == 0 && tdm_recording_get_progress (self, &progress))
    self->func (self->owner, TDM_RECORDING_PROGRESSED);
}

static void
finish_files (const TdmRecording *self)
{
  for (guint i = 0; i < self->result.files->len; i++)
    tdm_recorded_file_finish (self->result.files->pdata[i]);
}

static void
end (TdmRecording *self)
{
  TdmRecordingResult *result = &self->result;

  finish_files (self);
  result->status = tdm_shell_status (g_subprocess_get_status (self->program));
  if (result->status == 0)
    result->status = tdm_background_get_status (self->background);
  result->left_running = tdm_background_describe (self->background);
  self->outcome =
      tdm_recording_output_settle (&self->output, result->files, tdm_launcher_get_run_id (self->socket_name));
  result->is_whole = self->outcome == TDM_OUTCOME_WHOLE;
  result->kept_old = self->output.has_old;
  self->func (self->owner, TDM_RECORDING_ENDED);
}

static gboolean
on_poll (void *data)
{
  TdmRecording *self = data;
  bool has_ended = has_program_ended (self);
  /* Asked first, so that the last of them has announced itself before the poll. */
  bool has_no_descendants = has_ended && tdm_background_is_empty (self->background);

  if (!has_ended || self->processes->len > 0)
    self->last_activity = g_get_monotonic_time ();
  poll_processes (self);
  tdm_background_reap (self->background, has_ended ? 0 : self->program_id);
  serve_viewers (self);
  if (!has_ended || is_worth_waiting (self, has_no_descendants))
    return G_SOURCE_CONTINUE;

  self->poll_source = 0;
  end (self);
  return G_SOURCE_REMOVE;
}

TdmRecording *
tdm_recording_start (const TdmRecordingOptions *options, TdmRecordingFunc func, void *owner, GError **error)
{
  g_autoptr (TdmRecording) self = g_new (TdmRecording, 1);
  g_autofree char *layer = find_layer ();
  g_autofree char *unique = g_uuid_string_random ();

  *self = (TdmRecording){
    .func = func,
    .owner = owner,
    .output = TDM_RECORDING_OUTPUT_INIT,
    .opengl = options->opengl,
    .socket_name = g_strconcat ("tidemark-", unique, NULL),
    .processes = g_ptr_array_new_with_free_func ((GDestroyNotify) tdm_recorded_process_free),
    .background = tdm_background_new (unique, options->adopts_orphans),
    .result.files = g_ptr_array_new_with_free_func ((GDestroyNotify) tdm_recorded_file_free),
    .last_activity = g_get_monotonic_time (),
  };
  tdm_recover_all_recordings ();
  self->listener = tdm_launcher_listen (self->socket_name);
  if (self->listener < 0)
    {
      tdm_fail_errno (error);
      return NULL;
    }
  if (layer == NULL)
    {
      tdm_fail (error, TDM_ERROR_UNREADABLE, "%s", explain_missing_layer ());
      return NULL;
    }
  if (!tdm_recording_output_prepare (&self->output, options->output, options->replace, error)
      || !spawn (self, options, layer, error))
    return NULL;

  self->poll_source = g_timeout_add (POLL_MILLISECONDS, on_poll, self);
  return g_steal_pointer (&self);
}

void
tdm_recording_free (TdmRecording *self)
{
  g_clear_handle_id (&self->poll_source, g_source_remove);
  finish_files (self);
  if (self->listener >= 0)
    close (self->listener);
  tdm_recording_output_clear (&self->output);
  g_ptr_array_unref (self->processes);
  g_ptr_array_unref (self->result.files);
  g_free (self->result.left_running);
  tdm_background_free (self->background);
  g_clear_object (&self->program);
  g_free (self->socket_name);
  g_free (self);
}

void
tdm_recording_stop (TdmRecording *self, int signal_number, bool from_terminal)
{
  /* A shell starts its background jobs with SIGINT ignored. */
  int background_signal = signal_number == SIGINT ? SIGTERM : signal_number;

  self->was_stopped = true;
  poll_processes (self);
  if (has_program_ended (self))
    signal_processes (self, background_signal);
  else if (self->has_own_group)
    killpg (self->program_id, signal_number);
  else if (!from_terminal)
    {
      g_subprocess_send_signal (self->program, signal_number);
      self->unsent_signal = background_signal;
    }
}

char *
tdm_recording_take_snapshot (TdmRecording *self, const char *name)
{
  g_autofree char *numbered = g_strdup_printf (_ ("Snapshot %u"), self->n_snapshots + 1);
  g_autofree char *taken = g_strndup (name != NULL && *name != '\0' ? name : numbered, MAX_SNAPSHOT_BYTES);
  const char *whole_characters;
  bool any = false;

  g_utf8_validate (taken, -1, &whole_characters);
  taken[whole_characters - taken] = '\0';
  poll_processes (self);
  for (guint i = 0; i < self->processes->len; i++)
    any |= tdm_recorded_process_add_snapshot (self->processes->pdata[i], taken, tdm_record_get_ticks ());
  if (!any)
    return NULL;
  self->n_snapshots++;
  return g_steal_pointer (&taken);
}

const TdmRecordingResult *
tdm_recording_get_result (const TdmRecording *self)
{
  return &self->result;
}

static char *
explain_error (const GPtrArray *files)
{
  for (guint i = 0; i < files->len; i++)
    {
      const TdmRecordedFile *file = files->pdata[i];

      if (file->error == TDM_ERRNO_OVERWRITTEN)
        return g_strdup (
            _ ("The recording is lost: another program emptied, overwrote or removed its file."));
      if (file->error != 0 && file->path != NULL)
        /* Translators: %s is a cause, such as “No space left on device” */
        return g_strdup_printf (_ ("The recording was cut short: %s."), g_strerror (file->error));
      if (file->error != 0)
        /* Translators: %s is a cause, such as “No space left on device” */
        return g_strdup_printf (_ ("A process could not start recording: %s."), g_strerror (file->error));
    }
  g_return_val_if_reached (NULL);
}

char *
tdm_recording_explain_failure (const TdmRecording *self)
{
  if (self->outcome == TDM_OUTCOME_FAILED)
    return explain_error (self->result.files);
  if (self->outcome == TDM_OUTCOME_NAME_TAKEN)
    return g_strdup (_ ("The recording could not be given its name, which another file has taken."));
  if (self->outcome == TDM_OUTCOME_NO_ALLOCATION)
    return g_strdup (_ ("No process allocated any memory, so the recording replaces nothing."));
  if (self->opengl)
    return g_strdup (_ (
        "Nothing was recorded: the program never created a Vulkan device, not through Zink either. Is Mesa’s Zink driver installed?"));
  return g_strdup (_ (
      "Nothing was recorded: the program never created a Vulkan device. If it uses OpenGL, record it through Zink (--opengl). A sandboxed program cannot load the layer, and a 32-bit one needs the 32-bit layer."));
}
