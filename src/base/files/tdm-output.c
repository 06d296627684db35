/* SPDX-License-Identifier: MIT */

#include "tdm-output.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tdm-error.h"

#define BUFFER_BYTES ((size_t) 256 << 10)
/* As many as the kernel follows. */
#define MOST_LINKS 40

/* How much of an existing file decides its kind. */
#define SIGNATURE_BYTES 4096

/* How an output of each kind starts, in every language and since the first release, as a regular expression
 * over its bytes. Another program's file of the same format must not match. */
static const char *const signatures[] = {
  [TDM_OUTPUT_TRACE_EVENTS] =
      "{\n  \"traceEvents\": \\[{\"ph\": \"M\", \"name\": \"process_name\", \"pid\": 1,",
  [TDM_OUTPUT_HTML_REPORT] =
      "<!DOCTYPE html>\n<html lang=.*content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">",
  /* A title, some paragraphs, and the graph in a block of text with its axis. */
  [TDM_OUTPUT_MARKDOWN_REPORT] =
      "# (GPU memory report: |[^\n]*\n<!-- Tidemark -->|[^\n]*\n\n([^\n]+\n\n)*```text\n[^\n]*│)",
  /* cairo's own: RGB, a white background, and no other chunk before the pixels. */
  [TDM_OUTPUT_PNG_GRAPH] = "\\x89PNG.{8}IHDR.{8}\\x08\\x02.{11}bKGD(\\x00\\xff){3}.{8}IDAT",
  [TDM_OUTPUT_SVG_GRAPH] = "<\\?xml [^>]*>\n<svg [^>]*xmlns:xlink[^>]*>\n<defs>\n<g>\n<[^>]*id=\"glyph",
  /* Keys, of which one is a size, a time or an id. */
  [TDM_OUTPUT_CSV_TABLE] = "(?=[^\n]*(_bytes|ticks|_id|kind|count)\\b)[a-z_.]+(,[^,\n]+)*\n",
  [TDM_OUTPUT_JSON_TABLE] = "\\[(\\]\n|\n  {\"[a-z_]+\": [^\n]*},?\n)",
  /* Titles, with two spaces or more between them. */
  [TDM_OUTPUT_TEXT_TABLE] = " *[A-Z\\x80-\\xff][^\n.]*[^ .\n]  +[A-Z\\x80-\\xff][^\n]*[^.\n]\n",
  [TDM_OUTPUT_SNAPSHOT_EDITS] = "\\[Tidemark Snapshots\\]",
};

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

  if (sink->error != NULL
      || !g_output_stream_write_all (sink->stream, bytes, size, NULL, sink->cancellable, &sink->error))
    return 0;
  return (ssize_t) size;
}

static bool
write_stream (GOutputStream *stream, TdmOutputFunc func, void *data, GCancellable *cancellable,
              GError **error)
{
  g_autofree char *buffer = g_malloc (BUFFER_BYTES);
  Sink sink = { .stream = stream, .cancellable = cancellable };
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

static bool
flush_to_disk (const char *path)
{
  int fd = open (path, O_RDONLY | O_CLOEXEC);

  if (fd < 0)
    return false;

  /* EINVAL is a file system that has nothing to flush. */
  int code = fsync (fd) == 0 || errno == EINVAL ? 0 : errno;

  close (fd);
  errno = code;
  return code == 0;
}

bool
tdm_replace_file (const char *from, const char *to, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (to);

  if (!flush_to_disk (from) || g_rename (from, to) != 0)
    return tdm_fail_errno (error);
  /* Should this fail, a power cut brings back the old file, which is whole too. */
  flush_to_disk (folder);
  return true;
}

static bool
check_replaceable (GFile *file, TdmOutputKind kind, GError **error)
{
  GFileType type = g_file_query_file_type (file, G_FILE_QUERY_INFO_NONE, NULL);
  char start[SIGNATURE_BYTES];
  gsize length;

  if (type == G_FILE_TYPE_UNKNOWN)
    return true;
  if (type != G_FILE_TYPE_REGULAR)
    return tdm_fail (error, TDM_ERROR_UNREADABLE, _ ("It is not a plain file"));

  g_autoptr (GFileInputStream) stream = g_file_read (file, NULL, error);
  g_autoptr (GRegex) signature =
      g_regex_new (signatures[kind], G_REGEX_RAW | G_REGEX_DOTALL | G_REGEX_ANCHORED, 0, NULL);

  if (stream == NULL
      || !g_input_stream_read_all (G_INPUT_STREAM (stream), start, sizeof start, &length, NULL, error))
    return false;
  if (length > 0 && !g_regex_match_full (signature, start, (gssize) length, 0, 0, NULL, NULL))
    return tdm_fail (
        error, TDM_ERROR_INVALID,
        _ ("That would overwrite a file that is not an earlier output of this kind; choose another name, or delete it first"));
  return true;
}

static bool
move_into_place (GFile *draft, GFile *target, GCancellable *cancellable, GError **error)
{
  if (g_file_is_native (target))
    return tdm_replace_file (g_file_peek_path (draft), g_file_peek_path (target), error);
  return g_file_move (draft, target, G_FILE_COPY_OVERWRITE, cancellable, NULL, NULL, error);
}

/* Where a chain of links ends, even if no file is there yet. */
static GFile *
follow_links (GFile *file)
{
  GFile *target = g_object_ref (file);

  for (int i = 0; i < MOST_LINKS && g_file_peek_path (target) != NULL; i++)
    {
      g_autofree char *link = g_file_read_link (g_file_peek_path (target), NULL);
      g_autofree char *folder = g_path_get_dirname (g_file_peek_path (target));
      g_autofree char *real_folder = link != NULL ? realpath (folder, NULL) : NULL;

      if (real_folder == NULL)
        break;
      g_object_unref (target);
      target = g_path_is_absolute (link) ? g_file_new_for_path (link)
                                         : g_file_new_build_filename (real_folder, link, NULL);
    }
  return target;
}

/* Not g_file_replace(), which truncates a file that is a link or has one, and so loses it on a failure. */
bool
tdm_output_save (GFile *file, TdmOutputKind kind, TdmOutputFunc func, void *data, GCancellable *cancellable,
                 GError **error)
{
  g_autofree char *real = g_file_peek_path (file) != NULL ? realpath (g_file_peek_path (file), NULL) : NULL;
  g_autoptr (GFile) target = real != NULL ? g_file_new_for_path (real) : follow_links (file);
  g_autoptr (GFile) folder = g_file_get_parent (target);
  g_autofree char *name = g_strdup_printf (".tidemark-%08x", g_random_int ());

  if (!check_replaceable (target, kind, error))
    return false;
  if (real != NULL && g_access (real, W_OK) != 0)
    return tdm_fail_errno (error);
  if (folder == NULL)
    return tdm_fail (error, TDM_ERROR_UNREADABLE, _ ("It is not a plain file"));

  g_autoptr (GFile) draft = g_file_get_child (folder, name);
  g_autoptr (GFileOutputStream) stream = g_file_create (draft, G_FILE_CREATE_NONE, cancellable, error);

  if (stream == NULL)
    return false;

  g_file_copy_attributes (target, draft, G_FILE_COPY_NONE, NULL, NULL);
  /* Writing can take long enough for another file to take the name, so it is checked again. */
  if (write_stream (G_OUTPUT_STREAM (stream), func, data, cancellable, error)
      && check_replaceable (target, kind, error) && move_into_place (draft, target, cancellable, error))
    return true;
  g_file_delete (draft, NULL, NULL);
  return false;
}

static void
write_bytes (FILE *out, void *data)
{
  fwrite (g_bytes_get_data (data, NULL), 1, g_bytes_get_size (data), out);
}

bool
tdm_output_save_bytes (GFile *file, TdmOutputKind kind, GBytes *bytes, GError **error)
{
  return tdm_output_save (file, kind, write_bytes, bytes, NULL, error);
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
