/* SPDX-License-Identifier: MIT */

#include "tdm-output.h"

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

bool
tdm_output_to_file (GFile *file, TdmOutputFunc func, void *data, GCancellable *cancellable, GError **error)
{
  bool existed = g_file_query_exists (file, NULL);
  g_autoptr (GFileOutputStream) stream =
      g_file_replace (file, NULL, FALSE, G_FILE_CREATE_NONE, cancellable, error);
  g_autoptr (GCancellable) abandon = g_cancellable_new ();
  g_autofree char *buffer = g_malloc (BUFFER_BYTES);

  if (stream == NULL)
    return false;

  Sink sink = { G_OUTPUT_STREAM (stream), cancellable };
  FILE *out = fopencookie (&sink, "w", (cookie_io_functions_t){ .write = write_to_stream });
  if (out == NULL)
    g_error ("Out of memory");
  setvbuf (out, buffer, _IOFBF, BUFFER_BYTES);
  func (out, data);
  fclose (out);
  if (sink.error == NULL)
    return g_output_stream_close (sink.stream, cancellable, error);

  /* Closing with a cancelled operation keeps the old file. */
  g_cancellable_cancel (abandon);
  g_output_stream_close (sink.stream, abandon, NULL);
  if (!existed)
    g_file_delete (file, NULL, NULL);
  g_propagate_error (error, sink.error);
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
