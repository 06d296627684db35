/* SPDX-License-Identifier: MIT */

/* Turns a script on standard input into a trace: `write-trace FILE < SCRIPT`.
 *
 * Each line is one of the commands below and its numbers; a text, where one is taken, is the rest of
 * the line with C escapes. Times are ticks from the start. tests/script.py writes these scripts. */

#include <stdio.h>

#include "time/tdm-snapshots.h"
#include "writer/tdm-container-writer.h"

#define START (UINT64_C (32) * 1000000000)
#define MAX_STREAMS 2048
#define MAX_NUMBERS 8

typedef struct
{
  TdmContents contents;
  TdmTokenWriter streams[MAX_STREAMS];
  TdmTokenWriter *stream;
  GArray *snapshots;
  GStringChunk *texts;
  uint32_t rate;
} Script;

/* The current line. */
typedef struct
{
  const char *command;
  uint64_t n[MAX_NUMBERS];
  const char *text;
} Line;

#define IS(name) g_str_equal (line->command, (name))

static bool
run_container_command (Script *self, const Line *line)
{
  TdmContents *contents = &self->contents;
  const uint64_t *n = line->n;

  if (IS ("legacy"))
    contents->kind = TDM_CONTAINER_LEGACY;
  else if (IS ("chunks"))
    {
      contents->chunk_bytes = n[0];
      contents->compress = n[1];
    }
  else if (IS ("rate"))
    self->rate = n[0];
  else if (IS ("family"))
    contents->adapter.family = n[0];
  else if (IS ("segment") && n[0] < TDM_N_SEGMENTS)
    contents->segments[n[0]] = (TdmRange){ n[1], n[2] };
  else if (IS ("system"))
    contents->system_json = line->text;
  else if (IS ("overrides"))
    contents->overrides_json = line->text;
  else if (IS ("saved"))
    tdm_snapshots_append (self->snapshots, &(TdmSnapshot){ (char *) line->text, START + n[0] });
  else if (IS ("stream") && contents->n_streams < MAX_STREAMS)
    tdm_token_writer_init (self->stream = &self->streams[contents->n_streams++],
                           TDM_STREAM_VERSION (n[0], n[1]), n[2], START + n[3], self->rate);
  else if (IS ("use") && n[0] < contents->n_streams)
    self->stream = &self->streams[n[0]];
  else
    return false;
  return true;
}

static void
write_hex (TdmTokenWriter *stream, const char *text)
{
  for (; text[0] != '\0' && text[1] != '\0'; text += 2)
    tdm_write_bytes (stream,
                     &(uint8_t){ g_ascii_xdigit_value (text[0]) * 16 + g_ascii_xdigit_value (text[1]) }, 1);
}

static bool
run_resource_command (TdmTokenWriter *stream, const Line *line)
{
  const uint64_t *n = line->n;

  if (IS ("create") && n[1] < TDM_N_RESOURCE_TYPES)
    tdm_write_create (stream, n[0], n[1]);
  else if (IS ("image"))
    tdm_write_image (stream, n[0], &(TdmImage){ n[1], n[2], n[3], n[4], 0, n[5], 1 });
  else if (IS ("buffer"))
    tdm_write_buffer (stream, n[0], n[1], n[2]);
  else if (IS ("bind"))
    tdm_write_bind (stream, n[0], n[1], n[2]);
  else if (IS ("update"))
    tdm_write_update (stream, n[0], n[1]);
  else if (IS ("destroy"))
    tdm_write_destroy (stream, n[0]);
  else if (IS ("name"))
    tdm_write_name (stream, n[0], line->text, n[1]);
  else
    return false;
  return true;
}

static bool
run_stream_command (Script *self, const Line *line)
{
  TdmTokenWriter *stream = self->stream;
  const uint64_t *n = line->n;

  if (IS ("at"))
    tdm_write_time (stream, START + n[0]);
  else if (IS ("timestamp"))
    tdm_write_timestamp (stream, START + n[0], self->rate);
  else if (IS ("allocate"))
    tdm_write_allocate (stream, n[0], n[1], n[2]);
  else if (IS ("free"))
    tdm_write_free (stream, n[0]);
  else if (IS ("pages"))
    tdm_write_pages (stream, n[0], n[1], n[2], n[3]);
  else if (IS ("cpu_map"))
    tdm_write_cpu_map (stream, n[0], n[1]);
  else if (IS ("reference"))
    tdm_write_reference (stream, n[0], n[1]);
  else if (IS ("misc"))
    tdm_write_misc (stream, n[0]);
  else if (IS ("snapshot"))
    tdm_write_snapshot (stream, line->text);
  else if (IS ("raw"))
    write_hex (stream, line->text);
  else
    return run_resource_command (stream, line);
  return true;
}

/* A line is COMMAND NUMBER... and perhaps a colon and a text. */
static bool
run_line (Script *self, char *text)
{
  char *colon = strchr (text, ':');
  g_autofree char *unescaped = g_strcompress (colon != NULL ? colon + 1 : "");
  Line line = { .text = g_string_chunk_insert (self->texts, unescaped) };
  char *rest = text + strcspn (text, " :");

  for (size_t i = 0; i < MAX_NUMBERS && *rest == ' '; i++)
    line.n[i] = g_ascii_strtoull (rest, &rest, 0);
  text[strcspn (text, " :")] = '\0';
  line.command = text;
  return run_container_command (self, &line) || (self->stream != NULL && run_stream_command (self, &line));
}

int
main (int argc, char **argv)
{
  static Script script = { .rate = 10000000 };
  g_autoptr (GError) error = NULL;
  g_autofree char *line = NULL;
  size_t capacity = 0;

  script.snapshots = tdm_snapshots_new ();
  script.texts = g_string_chunk_new (1024);
  script.contents = (TdmContents){
    .streams = script.streams,
    .adapter = { "Test GPU", 0x8f, 1, 0x73bf, 500, 2100, 5, 16, 256, 488281, 96, 1000 },
    .segments = { { 0, 256 << 20 }, { 256 << 20, UINT64_C (3840) << 20 }, { 0, UINT64_C (16) << 30 } },
    .snapshots = script.snapshots,
  };
  while (getline (&line, &capacity, stdin) > 0)
    if (!run_line (&script, g_strdelimit (line, "\n", '\0')))
      {
        fprintf (stderr, "Bad line: %s\n", line);
        return 1;
      }
  if (argc == 2 && tdm_contents_write (&script.contents, argv[1], &error))
    return 0;
  fprintf (stderr, "%s\n", error != NULL ? error->message : "Usage: write-trace FILE < SCRIPT");
  return 1;
}
