/* SPDX-License-Identifier: MIT */

#pragma once

/* Writes JSON as it goes, so that a list of any length needs no memory. */

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct
{
  FILE *out;
  unsigned depth;
  bool needs_comma;
} TdmJson;

/* In all of these, @key names the member inside an object and is NULL elsewhere. */
void tdm_json_begin_object (TdmJson *self, const char *key);
void tdm_json_end_object (TdmJson *self);
void tdm_json_begin_array (TdmJson *self, const char *key);
void tdm_json_end_array (TdmJson *self);
/* NULL is written as null. */
void tdm_json_string (TdmJson *self, const char *key, const char *value);
void tdm_json_unsigned (TdmJson *self, const char *key, uint64_t value);
void tdm_json_signed (TdmJson *self, const char *key, int64_t value);
void tdm_json_boolean (TdmJson *self, const char *key, bool value);
/* @literal is JSON already. */
void tdm_json_literal (TdmJson *self, const char *key, const char *literal);
