/* SPDX-License-Identifier: MIT */

#include "tdm-recording.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <signal.h>

#include "tdm-error.h"
#include "tdm-program.h"
#include "tdm-record-protocol.h"

#define MANIFEST "VkLayer_tidemark.json"

struct _TdmRecording
{
  GSubprocess *process;
  char *output;
  char *replaced; /* where the old output waits, or NULL */
  char *control;
  bool opengl;
  bool own_group;
  guint stop_source;
  int stop_signal;
  unsigned n_snapshots;
  TdmSnapshotRequest request;
};

/* NULL if Tidemark was built without the recorder. */
static char *
find_layer (void)
{
  g_autofree char *folder = tdm_program_get_folder (TDM_FOLDER_LAYER);
  g_autofree char *manifest = g_build_filename (folder, MANIFEST, NULL);

  return g_file_test (manifest, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer (&folder) : NULL;
}

static void
prepend_to_list (GSubprocessLauncher *launcher, const char *variable, const char *item)
{
  const char *old = g_getenv (variable);
  g_autofree char *list = g_strjoin (":", item, old != NULL && *old != '\0' ? old : NULL, NULL);

  g_subprocess_launcher_setenv (launcher, variable, list, TRUE);
}

/* Without a GPU, Zink refuses a software Vulkan driver unless it is told to take one. */
static void
use_zink (GSubprocessLauncher *launcher)
{
  g_subprocess_launcher_setenv (launcher, "MESA_LOADER_DRIVER_OVERRIDE", "zink", TRUE);
  g_subprocess_launcher_setenv (launcher, "__GLX_VENDOR_LIBRARY_NAME", "mesa", TRUE);
  if (!g_file_test ("/dev/dri", G_FILE_TEST_EXISTS) && !g_file_test ("/dev/nvidiactl", G_FILE_TEST_EXISTS))
    g_subprocess_launcher_setenv (launcher, "LIBGL_ALWAYS_SOFTWARE", "1", FALSE);
}

static void
set_up_child (void *own_group)
{
  signal (SIGXFSZ, SIG_DFL);
  if (own_group != NULL)
    setpgid (0, 0);
}

static bool
spawn (TdmRecording *self, const TdmRecordingOptions *options, const char *layer, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (
      G_SUBPROCESS_FLAGS_INHERIT_FDS | (options->keep_input ? G_SUBPROCESS_FLAGS_STDIN_INHERIT : 0));

  /* The loader ignores the additional path once the whole path is set. */
  prepend_to_list (launcher, g_getenv ("VK_LAYER_PATH") != NULL ? "VK_LAYER_PATH" : "VK_ADD_LAYER_PATH",
                   layer);
  prepend_to_list (launcher, "VK_INSTANCE_LAYERS", TDM_LAYER_NAME);
  g_subprocess_launcher_setenv (launcher, TDM_ENV_OUTPUT, self->output, TRUE);
  g_subprocess_launcher_setenv (launcher, TDM_ENV_CONTROL, self->control, TRUE);
  if (options->stacks)
    g_subprocess_launcher_setenv (launcher, TDM_ENV_STACKS, "1", TRUE);
  /* The validation layer would fall silent after a few repeats of a message. */
  g_subprocess_launcher_setenv (launcher, "VK_LAYER_DUPLICATE_MESSAGE_LIMIT", "0", FALSE);
  g_subprocess_launcher_set_child_setup (launcher, set_up_child, options->own_group ? self : NULL, NULL);
  if (options->opengl)
    use_zink (launcher);
  self->process = g_subprocess_launcher_spawnv (launcher, options->command, error);
  return self->process != NULL;
}

static bool
make_way (TdmRecording *self, bool replace, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (self->output);
  g_autofree char *shown = g_filename_display_name (self->output);
  g_autofree char *aside = g_strdup_printf ("%s.replaced-%d", self->output, getpid ());
  GStatBuf status;
  bool exists = g_lstat (self->output, &status) == 0;

  if (exists && !replace)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_EXISTS, _ ("“%s” exists already; --force replaces it"),
                   shown);
      return false;
    }
  if (exists && !S_ISREG (status.st_mode) && !S_ISLNK (status.st_mode))
    return tdm_fail (error, TDM_ERROR_UNREADABLE, _ ("Cannot write “%s”: it is not a plain file"), shown);
  if (g_access (folder, W_OK) != 0 || (exists && g_rename (self->output, aside) != 0))
    {
      tdm_fail_errno (error);
      g_prefix_error (error, _ ("Cannot write “%s”: "), shown);
      return false;
    }
  self->replaced = exists ? g_steal_pointer (&aside) : NULL;
  return true;
}

static char *
control_path (const TdmRecording *self, const char *name)
{
  return g_build_filename (self->control, name, NULL);
}

static bool
make_control (TdmRecording *self, GError **error)
{
  self->control = g_dir_make_tmp ("tidemark-XXXXXX", error);
  if (self->control == NULL)
    return false;

  g_autofree char *files = control_path (self, TDM_CONTROL_FILES);
  g_autofree char *snapshots = control_path (self, TDM_CONTROL_SNAPSHOTS);
  return g_file_set_contents (files, "", 0, error) && g_file_set_contents (snapshots, "", 0, error);
}

TdmRecording *
tdm_recording_start (const TdmRecordingOptions *options, GError **error)
{
  g_autoptr (TdmRecording) self = g_new0 (TdmRecording, 1);
  g_autofree char *layer = find_layer ();

  self->output = g_canonicalize_filename (options->output, NULL);
  self->opengl = options->opengl;
  self->own_group = options->own_group;
  if (layer == NULL)
    {
      tdm_fail (error, TDM_ERROR_UNREADABLE,
                _ ("The recording layer is not installed. Tidemark builds it where Vulkan’s headers are."));
      return NULL;
    }
  return make_control (self, error) && make_way (self, options->replace, error)
                 && spawn (self, options, layer, error)
             ? g_steal_pointer (&self)
             : NULL;
}

static void
send_signal (TdmRecording *self, int signal_number)
{
  const char *process_id = g_subprocess_get_identifier (self->process);

  if (self->own_group && process_id != NULL)
    killpg ((pid_t) g_ascii_strtoll (process_id, NULL, 10), signal_number);
  else
    g_subprocess_send_signal (self->process, signal_number);
}

void
tdm_recording_free (TdmRecording *self)
{
  static const char *const names[] = { TDM_CONTROL_FILES, TDM_CONTROL_SNAPSHOTS, NULL };

  if (self->replaced != NULL && g_file_test (self->output, G_FILE_TEST_EXISTS))
    g_unlink (self->replaced);
  else if (self->replaced != NULL)
    g_rename (self->replaced, self->output);
  for (size_t i = 0; self->control != NULL && i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *path = control_path (self, names[i]);

      g_remove (path);
    }
  if (self->stop_source != 0)
    send_signal (self, self->stop_signal);
  g_clear_handle_id (&self->stop_source, g_source_remove);
  g_clear_object (&self->process);
  g_free (self->output);
  g_free (self->replaced);
  g_free (self->control);
  g_free (self);
}

GSubprocess *
tdm_recording_get_process (TdmRecording *self)
{
  return self->process;
}

static void
send_stop_signal (void *data)
{
  TdmRecording *self = data;

  self->stop_source = 0;
  send_signal (self, self->stop_signal);
}

void
tdm_recording_stop (TdmRecording *self, int signal_number)
{
  self->stop_signal = signal_number;
  if (self->stop_source == 0)
    self->stop_source = g_timeout_add_once (TDM_FLUSH_MILLISECONDS * 2, send_stop_signal, self);
}

const char *
tdm_recording_take_snapshot (TdmRecording *self, const char *name)
{
  g_autofree char *numbered = g_strdup_printf (_ ("Snapshot %u"), ++self->n_snapshots);
  g_autofree char *path = control_path (self, TDM_CONTROL_SNAPSHOTS);
  int fd = open (path, O_WRONLY | O_APPEND | O_CLOEXEC);
  const char *whole_characters;

  self->request = (TdmSnapshotRequest){ tdm_record_get_ticks () };
  g_strlcpy (self->request.name, name != NULL && *name != '\0' ? name : numbered, sizeof self->request.name);
  g_utf8_validate (self->request.name, -1, &whole_characters);
  self->request.name[whole_characters - self->request.name] = '\0';

  bool written = fd >= 0 && write (fd, &self->request, sizeof self->request) == sizeof self->request;
  if (fd >= 0)
    close (fd);
  return written ? self->request.name : NULL;
}

GStrv
tdm_recording_list_files (TdmRecording *self)
{
  g_autoptr (GStrvBuilder) files = g_strv_builder_new ();
  g_autofree char *path = control_path (self, TDM_CONTROL_FILES);
  g_autofree char *list = NULL;
  gsize size = 0;

  /* A sandboxed program may have written its trace without seeing our folder. */
  if (g_file_test (self->output, G_FILE_TEST_EXISTS))
    g_strv_builder_add (files, self->output);
  g_file_get_contents (path, &list, &size, NULL);
  for (gsize at = 0; at < size; at += strlen (list + at) + 1)
    if (!g_str_equal (list + at, self->output))
      g_strv_builder_add (files, list + at);
  return g_strv_builder_end (files);
}

int
tdm_recording_get_status (TdmRecording *self)
{
  return g_subprocess_get_if_exited (self->process) ? g_subprocess_get_exit_status (self->process)
                                                    : 128 + g_subprocess_get_term_sig (self->process);
}

const char *
tdm_recording_explain_absence (TdmRecording *self)
{
  if (self->opengl)
    return _ (
        "Nothing was recorded: the program never created a Vulkan device, not through Zink either. Is Mesa’s Zink driver installed?");
  return _ (
      "Nothing was recorded: the program never created a Vulkan device. If it uses OpenGL, record it through Zink (--opengl). A 32-bit or sandboxed program cannot load the layer.");
}
