/* SPDX-License-Identifier: MIT */

#pragma once

/* Reads as much of Markdown as the manual uses. */

#include <glib.h>
#include <stdbool.h>

typedef enum
{
  TDM_MARKDOWN_HEADING,
  TDM_MARKDOWN_PARAGRAPH,
  TDM_MARKDOWN_ITEM,
  TDM_MARKDOWN_CODE,
  TDM_MARKDOWN_TABLE_ROW,
  TDM_MARKDOWN_IMAGE,
} TdmMarkdownKind;

typedef struct
{
  TdmMarkdownKind kind;
  unsigned level; /* of a heading, from 1; of an item, how far it is indented; 1 in a table's heading */
  GString *text;  /* as it was written; of an image, its description */
  char *label;    /* an item's bullet or number, an image's path, or NULL */
} TdmMarkdownBlock;

/* An array of TdmMarkdownBlock. */
GArray *tdm_markdown_parse (const char *text);
/* The cells of a table's row. */
GStrv tdm_markdown_split_row (const char *row);
/* Code, emphasis and links as the markup of a GTK label. All else stays text. */
char *tdm_markdown_to_markup (const char *text);
/* What a link to that heading has after its “#”. */
char *tdm_markdown_make_anchor (const char *heading);
