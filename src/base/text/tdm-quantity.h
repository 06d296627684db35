/* SPDX-License-Identifier: MIT */
#pragma once

/* Numbers, sizes, times and addresses as people type them. They read the same in every locale. */

#include "tdm-error.h"
#include "tdm-units.h"

/* A number and what follows it. */
typedef struct
{
  char *whole;    /* digits */
  char *fraction; /* digits, or none */
  char *unit;     /* in lower case; empty without one */
  bool ambiguous; /* as in 1,024, where the comma could group digits or be a decimal mark */
} TdmQuantity;

/* Takes a point or a comma as the decimal mark, and digits in groups of three. Returns false unless @text
 * starts with a number. @self must be cleared either way. */
bool tdm_quantity_parse (TdmQuantity *self, const char *text);
void tdm_quantity_clear (TdmQuantity *self);

/* The number times @scale / @divisor, rounded down exactly. It saturates at UINT64_MAX. */
bool tdm_quantity_scale (const TdmQuantity *self, uint64_t scale, uint64_t divisor, uint64_t *result,
                         GError **error);
/* The number as a count of things that have no parts, so that 1,024 is not in doubt. False for a fraction. */
bool tdm_quantity_count (const TdmQuantity *self, uint64_t *count);
/* Whether the unit is one of time, and if so its length: *@seconds / *@divisor. */
bool tdm_quantity_is_time (const TdmQuantity *self, uint64_t *seconds, uint64_t *divisor);

/* Bytes, or a number and a unit such as 512MiB, 512m or 1.5 GB. */
bool tdm_parse_size (const char *text, uint64_t *bytes, GError **error);
/* Hexadecimal or decimal. A sign-extended address loses its top 16 bits. */
bool tdm_parse_address (const char *text, uint64_t *address);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TdmQuantity, tdm_quantity_clear)
