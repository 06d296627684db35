/* SPDX-License-Identifier: MIT */

#include "report/tdm-document.h"

#include "report/tdm-private-paths.h"
#include "tdm-facts.h"
#include "tdm-table-select.h"

#include <glib/gi18n.h>

#define CHART_WIDTH 1000
#define CHART_HEIGHT 380
#define TEXT_CHART_COLUMNS 64
#define TEXT_CHART_ROWS 8
#define CELL_CHARACTERS 160

static const char style_sheet[] =
    ":root{color-scheme:light dark;--line:#8884;--error:#c01c28;--warning:#9c6e03;--advice:#1c71d8}\n"
    "body{font:15px/1.5 system-ui,sans-serif;max-width:1000px;margin:2em auto;padding:0 1em;overflow-wrap:anywhere}\n"
    "h2{margin-top:2em;border-bottom:1px solid var(--line)}h3{font-size:1.05em;margin:1.8em 0 .3em}\n"
    "h3 span{border:1px solid;border-radius:1em;padding:0 .6em;font-size:.85em;white-space:nowrap}\n"
    ".error{color:var(--error)}.warning{color:var(--warning)}.advice{color:var(--advice)}\n"
    "table{display:block;overflow-x:auto;border-collapse:collapse;font-size:.9em;margin:.8em 0;overflow-wrap:normal}\n"
    "td,th{padding:.2em .7em;text-align:left;border-bottom:1px solid var(--line)}\n"
    ".figure{text-align:right;white-space:nowrap;font-variant-numeric:tabular-nums}\n"
    "svg{width:100%;height:auto}.dark{display:none}\n"
    "@media(prefers-color-scheme:dark){:root{--error:#ff7b63;--warning:#f8e45c;--advice:#78aeed}\n"
    "body{background:#1e1e1e}.dark{display:block}.light{display:none}}\n";

static bool
is_html (const TdmDocument *self)
{
  return self->format == TDM_DOCUMENT_HTML;
}

static void
put (const TdmDocument *self, const char *html, const char *markdown)
{
  fputs (is_html (self) ? html : markdown, self->out);
}

/* “@” and “#” would mention a person or a ticket, and “:” make a link or an emoji. */
static void
put_markdown (const char *text, FILE *out)
{
  for (const char *c = text; *c != '\0'; c++)
    if (*c == '<')
      fputs ("&lt;", out);
    else if (*c == '>')
      fputs ("&gt;", out);
    else if (*c == '&')
      fputs ("&amp;", out);
    else if (strchr ("\\`*_[]|~$#@!", *c) != NULL || (*c == ':' && c[1] != ' ' && !g_ascii_isdigit (c[1])))
      fprintf (out, "\\%c", *c);
    else
      fputc (*c, out);
}

static char *
shorten_paths (const TdmDocument *self, const char *text)
{
  return self->keeps_paths ? g_strdup (text) : tdm_text_hide_homes (text);
}

static void
put_text (const TdmDocument *self, const char *text)
{
  g_autofree char *shortened = shorten_paths (self, text);
  g_autofree char *printable = tdm_text_printable (shortened);

  if (is_html (self))
    {
      g_autofree char *escaped = g_markup_escape_text (printable, -1);

      fputs (escaped, self->out);
    }
  else
    put_markdown (printable, self->out);
}

bool
tdm_document_find_format (const char *path, TdmDocumentFormat *format)
{
  g_autofree char *name = g_ascii_strdown (path, -1);

  *format = g_str_has_suffix (name, ".md") || g_str_has_suffix (name, ".markdown") ? TDM_DOCUMENT_MARKDOWN
                                                                                   : TDM_DOCUMENT_HTML;
  return *format == TDM_DOCUMENT_MARKDOWN || g_str_has_suffix (name, ".html")
         || g_str_has_suffix (name, ".htm");
}

void
tdm_document_begin (const TdmDocument *self, const char *title)
{
  if (is_html (self))
    {
      /* Translators: the code of your language, for a report in HTML */
      fprintf (
          self->out,
          "<!DOCTYPE html>\n<html lang=\"%s\">\n<head>\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\n<title>",
          C_ ("language", "en"));
      put_text (self, title);
      fprintf (self->out, "</title>\n<style>\n%s</style>\n</head>\n<body>\n", style_sheet);
    }
  put (self, "<h1>", "# ");
  put_text (self, title);
  /* The comment shows in every language that the file may be replaced by another report. */
  put (self, "</h1>\n", "\n<!-- Tidemark -->\n");
}

void
tdm_document_end (const TdmDocument *self)
{
  put (self, "</body>\n</html>\n", "");
}

void
tdm_document_add_heading (const TdmDocument *self, const char *text)
{
  put (self, "<h2>", "\n## ");
  put_text (self, text);
  put (self, "</h2>\n", "\n");
}

void
tdm_document_add_paragraph (const TdmDocument *self, const char *text)
{
  put (self, "<p>", "\n");
  put_text (self, text);
  put (self, "</p>\n", "\n");
}

void
tdm_document_add_callout (const TdmDocument *self, const char *style, const char *label, const char *text)
{
  if (is_html (self))
    fprintf (self->out, "<h3><span class=\"%s\">", style);
  put (self, "", "\n### ");
  put_text (self, label);
  put (self, "</span> ", ": ");
  put_text (self, text);
  put (self, "</h3>\n", "\n");
}

static void
put_cell (const TdmDocument *self, const char *tag, bool is_figure, uint32_t depth, const char *text)
{
  g_autofree char *shortened = shorten_paths (self, text);
  g_autofree char *start = tdm_text_shorten (shortened, CELL_CHARACTERS);

  if (is_html (self))
    fprintf (self->out, "<%s%s>", tag, is_figure ? " class=\"figure\"" : "");
  put (self, "", "| ");
  for (uint32_t i = 0; i < depth; i++)
    fputs ("&emsp;", self->out);
  put_text (self, start);
  if (is_html (self))
    fprintf (self->out, "</%s>", tag);
  put (self, "", " ");
}

static void
put_value (const TdmDocument *self, TdmCell cell, bool is_figure, uint32_t depth)
{
  g_autofree char *text =
      cell.kind == TDM_CELL_TEXT ? g_strdup (cell.text) : tdm_cell_to_string (cell, &self->units);

  put_cell (self, "td", is_figure, depth, text);
}

void
tdm_document_add_facts (const TdmDocument *self, const TdmFacts *facts)
{
  put (self, "<table>\n", "\n| | |\n|---|---|\n");
  for (guint i = 0; i < facts->items->len; i++)
    {
      const TdmFact *fact = &g_array_index (facts->items, TdmFact, i);

      if (!tdm_fact_applies (fact, &self->units.profile))
        continue;

      const char *title = tdm_fact_get_title (fact, &self->units.profile);
      g_autofree char *label = fact->section != NULL && fact->section->title != NULL
                                   ? g_strdup_printf ("%s: %s", _ (fact->section->title), title)
                                   : g_strdup (title);

      put (self, "<tr>", "");
      put_cell (self, "th", false, 0, label);
      put_value (self, fact->value, false, 0);
      put (self, "</tr>\n", "|\n");
    }
  put (self, "</table>\n", "");
}

void
tdm_document_add_table (const TdmDocument *self, const TdmExcerpt *excerpt, uint32_t most)
{
  const TdmTable *table = excerpt->table;
  const TdmColumn *columns = table->kind.columns;
  uint32_t n_rows = tdm_rows_count (table, excerpt->rows);
  g_auto (TdmScratch) scratch = { 0 };
  uint8_t order[TDM_MAX_COLUMNS];
  size_t n_shown = 0;

  if (n_rows == 0)
    return;
  tdm_table_kind_get_order (&table->kind, order);
  for (uint32_t i = 0; i < table->kind.n_columns; i++)
    if (excerpt->columns >> order[i] & 1)
      order[n_shown++] = order[i];
  put (self, "<table>\n<tr>", "\n");
  for (size_t i = 0; i < n_shown; i++)
    put_cell (self, "th", tdm_cell_kind_is_figure (columns[order[i]].kind), 0,
              tdm_column_get_title (&columns[order[i]], &self->units.profile));
  put (self, "</tr>\n", "|\n");
  for (size_t i = 0; i < n_shown; i++)
    put (self, "", tdm_cell_kind_is_figure (columns[order[i]].kind) ? "|--:" : "|---");
  put (self, "", "|\n");
  for (uint32_t place = 0; place < MIN (n_rows, most); place++)
    {
      uint32_t row = tdm_rows_get (excerpt->rows, place);

      put (self, "<tr>", "");
      for (size_t i = 0; i < n_shown; i++)
        put_value (self, tdm_table_get_cell (table, row, order[i], &scratch),
                   tdm_cell_kind_is_figure (columns[order[i]].kind),
                   columns[order[i]].flags & TDM_COLUMN_TREE ? table->kind.get_depth (table->data, row) : 0);
      put (self, "</tr>\n", "|\n");
    }
  put (self, "</table>\n", "");

  g_autofree char *rest =
      g_strdup_printf (ngettext ("%s more row is left out.", "%s more rows are left out.", n_rows - most),
                       tdm_format_count (n_rows - most).text);

  if (n_rows > most)
    tdm_document_add_paragraph (self, rest);
}

/* The two pictures share the page's ids, so each gets a prefix of its own. */
static void
put_svg (const TdmDocument *self, const TdmChartSpec *spec, bool dark)
{
  static const char *const references[] = { " id=\"", "href=\"#", "url(#" };
  g_autoptr (GBytes) bytes = tdm_chart_make_svg (spec, tdm_palette_get (dark), CHART_WIDTH, CHART_HEIGHT);
  g_autoptr (GString) svg =
      g_string_new_len (g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes));

  for (size_t i = 0; i < G_N_ELEMENTS (references); i++)
    {
      g_autofree char *prefixed = g_strconcat (references[i], dark ? "dark-" : "light-", NULL);
      g_auto (GStrv) parts = g_strsplit (svg->str, references[i], -1);
      g_autofree char *joined = g_strjoinv (prefixed, parts);

      g_string_assign (svg, joined);
    }
  fprintf (self->out, "<div class=\"%s\" role=\"img\" aria-label=\"", dark ? "dark" : "light");
  put_text (self, _ ("Memory over time"));
  fprintf (self->out, "\">%s</div>\n", strstr (svg->str, "<svg") != NULL ? strstr (svg->str, "<svg") : "");
}

/* Tickets show no embedded pictures, so Markdown gets block characters. */
static void
put_text_chart (const TdmDocument *self, const TdmChartSpec *spec)
{
  static const char *const blocks[] = { " ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" };
  g_autoptr (GArray) buckets =
      tdm_timeline_get_buckets (spec->timeline, spec->view.from, spec->view.to, TEXT_CHART_COLUMNS);
  int64_t top = MAX (tdm_timeline_get_peak (spec->timeline, spec->view.from, spec->view.to).total, 1);

  fputs ("\n```text\n", self->out);
  for (int row = TEXT_CHART_ROWS - 1; row >= 0; row--)
    {
      for (guint i = 0; i < buckets->len; i++)
        {
          int eighths =
              (int) ((double) g_array_index (buckets, TdmBucket, i).total / (double) top * TEXT_CHART_ROWS * 8
                     + 0.5)
              - row * 8;

          fputs (blocks[CLAMP (eighths, 0, 8)], self->out);
        }
      fprintf (self->out, "│%s\n",
               row == TEXT_CHART_ROWS - 1
                   ? tdm_mode_format (tdm_timeline_get_mode (spec->timeline), &self->units, top).text
                   : "");
    }
  fprintf (self->out, "%-*s%*s\n```\n", TEXT_CHART_COLUMNS / 2,
           tdm_format_time (&self->units, spec->view.from).text, TEXT_CHART_COLUMNS / 2,
           tdm_format_time (&self->units, spec->view.to).text);
}

void
tdm_document_add_chart (const TdmDocument *self, const TdmChartSpec *spec)
{
  if (!is_html (self))
    {
      put_text_chart (self, spec);
      return;
    }
  put_svg (self, spec, false);
  put_svg (self, spec, true);
}
