/* SPDX-License-Identifier: MIT */

#include "tdm-output.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <stdlib.h>

#include "tdm-error.h"

#define BUFFER_BYTES ((size_t) 256 << 10)

typedef struct
{
  GOutputStream *stream;
  GCancellable *cancellable;
  GError *error;
} Sink;

static ssize_t
write_to_stream (void *cookie, const char *bytes, size_t size)
{
  Sink *sink = cookie;

  return sink->error == NULL
                 && g_output_stream_write_all (sink->stream, bytes, size, NULL, sink->cancellable,
                                               &sink->error)
             ? (ssize_t) size
             : 0;
}

static bool
write_stream (GOutputStream *stream, TdmOutputFunc func, void *data, GCancellable *cancellable,
              GError **error)
{
  g_autofree char *buffer = g_malloc (BUFFER_BYTES);
  Sink sink = { stream, cancellable };
  FILE *out = fopencookie (&sink, "w", (cookie_io_functions_t){ .write = write_to_stream });

  if (out == NULL)
    g_error ("Out of memory");

  setvbuf (out, buffer, _IOFBF, BUFFER_BYTES);
  func (out, data);
  fclose (out);
  if (sink.error == NULL)
    return g_output_stream_close (stream, cancellable, error);
  g_propagate_error (error, sink.error);
  return false;
}

/* Not g_file_replace(), which truncates a file that is a link or has one, and so loses it on a failure. */
bool
tdm_output_to_file (GFile *file, TdmOutputFunc func, void *data, GCancellable *cancellable, GError **error)
{
  g_autofree char *real = g_file_peek_path (file) != NULL ? realpath (g_file_peek_path (file), NULL) : NULL;
  g_autoptr (GFile) target = real != NULL ? g_file_new_for_path (real) : g_object_ref (file);
  g_autoptr (GFile) folder = g_file_get_parent (target);
  g_autofree char *name = g_strdup_printf (".tidemark-%08x", g_random_int ());

  if (real != NULL && g_access (real, W_OK) != 0)
    return tdm_fail_errno (error);
  if (folder == NULL
      || (g_file_query_exists (file, NULL)
          && g_file_query_file_type (file, G_FILE_QUERY_INFO_NONE, NULL) != G_FILE_TYPE_REGULAR))
    return tdm_fail (error, TDM_ERROR_UNREADABLE, _ ("It is not a plain file"));

  g_autoptr (GFile) draft = g_file_get_child (folder, name);
  g_autoptr (GFileOutputStream) stream = g_file_create (draft, G_FILE_CREATE_NONE, cancellable, error);

  if (stream == NULL)
    return false;

  g_file_copy_attributes (target, draft, G_FILE_COPY_NONE, NULL, NULL);
  if (write_stream (G_OUTPUT_STREAM (stream), func, data, cancellable, error)
      && g_file_move (draft, target, G_FILE_COPY_OVERWRITE, cancellable, NULL, NULL, error))
    return true;
  g_file_delete (draft, NULL, NULL);
  return false;
}

char *
tdm_output_to_string (TdmOutputFunc func, void *data)
{
  char *text = NULL;
  size_t size;
  FILE *out = open_memstream (&text, &size);

  if (out == NULL)
    return NULL;
  func (out, data);
  fclose (out);
  return text;
}
