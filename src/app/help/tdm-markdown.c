/* SPDX-License-Identifier: MIT */

#include "help/tdm-markdown.h"

#include <string.h>

#define CODE_INDENT 4
#define FENCE "```"

typedef struct
{
  GArray *blocks;
  bool is_open; /* the last block takes the next line too */
  bool is_fenced;
  unsigned n_blank_lines; /* since the last that had text */
} Parser;

static void
block_clear (void *data)
{
  TdmMarkdownBlock *block = data;

  g_string_free (block->text, TRUE);
  g_free (block->label);
}

static TdmMarkdownBlock *
add_block (Parser *self, TdmMarkdownKind kind, const char *text)
{
  TdmMarkdownBlock block = { .kind = kind, .text = g_string_new (text) };

  g_array_append_val (self->blocks, block);
  self->is_open = kind == TDM_MARKDOWN_PARAGRAPH || kind == TDM_MARKDOWN_ITEM;
  return &g_array_index (self->blocks, TdmMarkdownBlock, self->blocks->len - 1);
}

static TdmMarkdownBlock *
get_last (const Parser *self)
{
  return self->blocks->len > 0 ? &g_array_index (self->blocks, TdmMarkdownBlock, self->blocks->len - 1)
                               : NULL;
}

static bool
last_is (const Parser *self, TdmMarkdownKind kind)
{
  return get_last (self) != NULL && get_last (self)->kind == kind;
}

/* The whole match and its groups, or NULL. */
static GStrv
match (const char *pattern, const char *text)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, 0, 0, NULL);
  g_autoptr (GMatchInfo) found = NULL;

  return g_regex_match (regex, text, 0, &found) ? g_match_info_fetch_all (found) : NULL;
}

static void
add_code (Parser *self, const char *line)
{
  GString *code =
      (last_is (self, TDM_MARKDOWN_CODE) ? get_last (self) : add_block (self, TDM_MARKDOWN_CODE, ""))->text;

  for (unsigned i = 0; code->len > 0 && i <= self->n_blank_lines; i++)
    g_string_append_c (code, '\n');
  g_string_append (code, line);
}

static void
add_line (Parser *self, const char *line)
{
  size_t indent = strspn (line, " ");
  const char *text = line + indent;
  g_auto (GStrv) heading = match ("^(#+) (.*)", line);
  g_auto (GStrv) image = match ("^!\\[(.*)\\]\\((.*)\\)$", text);
  g_auto (GStrv) item = match ("^([-*]|\\d+\\.) +(.*)", text);

  if (g_str_has_prefix (text, FENCE))
    self->is_fenced = !self->is_fenced;
  else if (self->is_fenced)
    add_code (self, line);
  else if (indent >= CODE_INDENT && !self->is_open)
    add_code (self, line + CODE_INDENT);
  else if (heading != NULL)
    add_block (self, TDM_MARKDOWN_HEADING, heading[2])->level = strlen (heading[1]);
  else if (image != NULL)
    add_block (self, TDM_MARKDOWN_IMAGE, image[1])->label = g_strdup (image[2]);
  else if (item != NULL)
    {
      TdmMarkdownBlock *block = add_block (self, TDM_MARKDOWN_ITEM, item[2]);

      block->label = g_strdup (g_ascii_isdigit (*text) ? item[1] : "•");
      block->level = indent;
    }
  else if (*text == '|')
    {
      bool is_rule = text[strspn (text, "|-: ")] == '\0';

      /* The row above a rule is the table's heading. */
      if (!is_rule)
        add_block (self, TDM_MARKDOWN_TABLE_ROW, text);
      else if (last_is (self, TDM_MARKDOWN_TABLE_ROW))
        get_last (self)->level = 1;
    }
  else if (self->is_open)
    g_string_append_printf (get_last (self)->text, " %s", text);
  else
    add_block (self, TDM_MARKDOWN_PARAGRAPH, text);
}

GArray *
tdm_markdown_parse (const char *text)
{
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  Parser parser = { .blocks = g_array_new (FALSE, FALSE, sizeof (TdmMarkdownBlock)) };

  g_array_set_clear_func (parser.blocks, block_clear);
  for (char **line = lines; *line != NULL; line++)
    if (*g_strchomp (*line) == '\0')
      {
        parser.is_open = false;
        parser.n_blank_lines++;
      }
    else
      {
        add_line (&parser, *line);
        parser.n_blank_lines = 0;
      }
  return parser.blocks;
}

GStrv
tdm_markdown_split_row (const char *row)
{
  g_auto (GStrv) parts = g_regex_split_simple ("(?<!\\\\)\\|", row, 0, 0);
  g_autoptr (GStrvBuilder) cells = g_strv_builder_new ();

  /* The row starts and ends with a bar. */
  for (guint i = 1; i + 1 < g_strv_length (parts); i++)
    {
      g_autoptr (GString) cell = g_string_new (g_strstrip (parts[i]));

      g_string_replace (cell, "\\|", "|", 0);
      g_strv_builder_add (cells, cell->str);
    }
  return g_strv_builder_end (cells);
}

/* The groups of the pattern in tdm_markdown_to_markup(). */
enum
{
  CODE = 1,
  LINK_TEXT,
  LINK_TARGET,
  STRONG,
  EMPHASIS,
  CHARACTER
};

static char *
fetch (const GMatchInfo *found, int group)
{
  char *text = g_match_info_fetch (found, group);

  if (text != NULL && *text == '\0')
    g_clear_pointer (&text, g_free);
  return text;
}

static gboolean
append_markup (const GMatchInfo *found, GString *out, void *data)
{
  static const char *const tags[] = { [CODE] = "tt", [LINK_TEXT] = "a", [STRONG] = "b", [EMPHASIS] = "i" };
  g_autofree char *character = fetch (found, CHARACTER);

  if (character != NULL)
    {
      g_autofree char *escaped = g_markup_escape_text (*character == '\\' ? character + 1 : character, -1);

      g_string_append (out, escaped);
    }
  for (int group = CODE; group <= EMPHASIS; group++)
    {
      g_autofree char *text = tags[group] != NULL ? fetch (found, group) : NULL;

      if (text == NULL)
        continue;

      g_autofree char *inner =
          group == CODE ? g_markup_escape_text (text, -1) : tdm_markdown_to_markup (text);
      g_autofree char *target = fetch (found, LINK_TARGET);
      g_autofree char *attribute =
          target != NULL ? g_markup_printf_escaped (" href=\"%s\"", target) : g_strdup ("");

      g_string_append_printf (out, "<%s%s>%s</%s>", tags[group], attribute, inner, tags[group]);
    }
  return FALSE;
}

char *
tdm_markdown_to_markup (const char *text)
{
  g_autoptr (GRegex) spans = g_regex_new ("(?|`` (.+?) ``|`([^`]+)`)"
                                          "|\\[([^\\]]+)\\]\\(([^)]+)\\)"
                                          "|\\*\\*(.+?)\\*\\*"
                                          "|\\B\\*([^*\\s][^*`]*)\\*\\B"
                                          "|(\\\\[[:punct:]]|[<>&])",
                                          0, 0, NULL);

  return g_regex_replace_eval (spans, text, -1, 0, 0, append_markup, NULL, NULL);
}

char *
tdm_markdown_make_anchor (const char *heading)
{
  GString *anchor = g_string_new (NULL);

  for (const char *c = heading; *c != '\0'; c++)
    if (*c == ' ')
      g_string_append_c (anchor, '-');
    else if (g_ascii_isalnum (*c) || *c == '-' || *c == '_')
      g_string_append_c (anchor, g_ascii_tolower (*c));
  return g_string_free (anchor, FALSE);
}
