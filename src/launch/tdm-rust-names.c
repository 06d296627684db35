/* SPDX-License-Identifier: MIT */

#include "tdm-rust-names.h"

#include <glib.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define CLOSURE "{closure}"

/* The legacy mangling: C++'s nested name, whose parts have escapes and whose last part is a hash. */

#define HASH_DIGITS 16

/* Takes a decimal length and moves *@at to that many bytes. */
static bool
take_length (const char **at, size_t *length)
{
  char *digits_end;

  if (!g_ascii_isdigit (**at))
    return false;
  /* No length has a leading zero, so a zero ends it. */
  if (**at == '0')
    {
      *length = 0;
      (*at)++;
      return true;
    }
  *length = strtoul (*at, &digits_end, 10);
  *at = digits_end;
  return strnlen (*at, *length) == *length;
}

static void
append_escape (GString *out, const char *code)
{
  static const struct
  {
    const char *code;
    char character;
  } escapes[] = {
    { .code = "SP", .character = '@' }, { .code = "BP", .character = '*' },
    { .code = "RF", .character = '&' }, { .code = "LT", .character = '<' },
    { .code = "GT", .character = '>' }, { .code = "LP", .character = '(' },
    { .code = "RP", .character = ')' }, { .code = "C", .character = ',' },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (escapes); i++)
    if (g_str_equal (code, escapes[i].code))
      g_string_append_c (out, escapes[i].character);
  if (code[0] != 'u')
    return;

  gunichar character = (gunichar) strtoul (code + 1, NULL, 16);

  if (character != 0 && g_unichar_validate (character))
    g_string_append_unichar (out, character);
}

static char *
unescape (const char *part)
{
  /* An underscore keeps a part from starting with an escape. Every second piece is an escape's code. */
  g_auto (GStrv) pieces = g_strsplit (g_str_has_prefix (part, "_$") ? part + 1 : part, "$", 0);
  GString *out = g_string_new (NULL);

  for (size_t i = 0; pieces[i] != NULL; i++)
    if (i % 2 == 0)
      g_string_append (out, pieces[i]);
    else
      append_escape (out, pieces[i]);
  g_string_replace (out, "..", "::", 0);
  return g_string_free (out, FALSE);
}

/* Without all that is in angle brackets. */
static char *
drop_generics (const char *text)
{
  GString *out = g_string_new (NULL);
  int depth = 0;

  for (const char *at = text; *at != '\0'; at++)
    {
      if (*at == '<')
        depth++;
      /* The arrow of a function's type is spelled with a full stop. */
      else if (*at == '>' && depth > 0 && at[-1] != '.')
        depth--;
      else if (depth == 0)
        g_string_append_c (out, *at);
    }
  return g_string_free (out, FALSE);
}

/* The path of a type such as "&mut a::B", or NULL if it is a primitive, a tuple or a parameter. */
static const char *
get_type_path (const char *type)
{
  static const char *const pointers[] = { "&", "*const ", "*", "mut ", "dyn " };

  for (size_t i = 0; i < G_N_ELEMENTS (pointers); i++)
    if (g_str_has_prefix (type, pointers[i]))
      type += strlen (pointers[i]);
  return strstr (type, "::") != NULL && strpbrk (type, "([") == NULL ? type : NULL;
}

/* @inside is "Type as Trait", "impl Trait for Type" or "impl Type". */
static void
name_implementation (GString *name, const char *inside)
{
  g_autofree char *plain = drop_generics (inside);
  bool starts_with_impl = g_str_has_prefix (plain, "impl ");
  g_auto (GStrv) halves =
      starts_with_impl ? g_strsplit (plain + strlen ("impl "), " for ", 2) : g_strsplit (plain, " as ", 2);

  if (halves[0] == NULL)
    return;

  bool trait_is_first = starts_with_impl && halves[1] != NULL;
  const char *type = get_type_path (trait_is_first ? halves[1] : halves[0]);
  const char *trait = trait_is_first ? halves[0] : halves[1];

  if (type != NULL)
    g_string_assign (name, type);
  else if (trait != NULL)
    g_string_assign (name, trait);
}

static void
append_part (GString *name, const char *part)
{
  g_string_append (name, name->len > 0 ? "::" : "");
  g_string_append (name, part);
}

static void
append_legacy_part (GString *name, const char *escaped)
{
  g_autofree char *part = unescape (escaped);

  if (part[0] == '<' && g_str_has_suffix (part, ">"))
    {
      part[strlen (part) - 1] = '\0';
      name_implementation (name, part + 1);
      return;
    }

  g_autofree char *plain = drop_generics (part);

  append_part (name, g_str_equal (plain, "{{closure}}") ? CLOSURE : plain);
}

static bool
demangle_legacy (const char *at, GString *name)
{
  size_t length;

  for (; take_length (&at, &length); at += length)
    {
      g_autofree char *part = g_strndup (at, length);

      if (at[length] == 'E')
        return part[0] == 'h' && length == 1 + HASH_DIGITS
               && strspn (part + 1, "0123456789abcdef") == HASH_DIGITS;
      append_legacy_part (name, part);
    }
  return false;
}

/* The mangling v0: a grammar, in which a back reference is an offset into the symbol. A function that is
 * given no @name only passes over its part. */

/* Back references can make a short symbol stand for an enormous name. This bounds the recursion too. */
#define MAX_STEPS 2000

typedef struct
{
  const char *start;
  const char *at;
  unsigned n_steps;
  bool has_failed;
} Parser;

static void parse_path (Parser *self, GString *name);
static void parse_type (Parser *self, GString *name);

static bool
take_if (Parser *self, char letter)
{
  if (*self->at != letter)
    return false;
  self->at++;
  return true;
}

/* The letter that starts a part, or 0 after a failure. */
static char
take_tag (Parser *self)
{
  if (*self->at == '\0' || ++self->n_steps > MAX_STEPS)
    self->has_failed = true;
  return self->has_failed ? '\0' : *self->at++;
}

static bool
list_goes_on (Parser *self)
{
  return !self->has_failed && !take_if (self, 'E');
}

/* Digits of base 62 up to an underscore, which count from 1. */
static size_t
take_number (Parser *self)
{
  static const char digits[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  size_t value = 0;

  if (take_if (self, '_'))
    return 0;
  for (; g_ascii_isalnum (*self->at); self->at++)
    value = value * strlen (digits) + (size_t) (strchr (digits, *self->at) - digits);
  self->has_failed |= !take_if (self, '_');
  return value + 1;
}

/* Disambiguators, lifetimes and binders are all a letter and a number. */
static void
skip_optional (Parser *self, char letter)
{
  if (take_if (self, letter))
    take_number (self);
}

/* One outside ASCII stays in its Punycode. */
static char *
take_identifier (Parser *self)
{
  size_t length = 0;

  skip_optional (self, 's');
  take_if (self, 'u');
  self->has_failed |= !take_length (&self->at, &length);
  take_if (self, '_');
  if (self->has_failed)
    length = 0;

  char *identifier = g_strndup (self->at, length);

  self->at += strlen (identifier);
  return identifier;
}

static void
follow_reference (Parser *self, void (*parse) (Parser *self, GString *name), GString *name)
{
  size_t offset = take_number (self);
  const char *after = self->at;

  self->has_failed |= offset >= (size_t) (after - self->start);
  if (name == NULL || self->has_failed)
    return;
  self->at = self->start + offset;
  parse (self, name);
  self->at = after;
}

static void
skip_constant (Parser *self)
{
  char tag = take_tag (self);

  if (tag == 'R' || tag == 'Q')
    skip_constant (self);
  else if (tag == 'A' || tag == 'T')
    while (list_goes_on (self))
      skip_constant (self);
  /* A back reference's offset and a value's digits end alike. */
  else if (tag != 'p')
    take_number (self);
}

static void
skip_generic_arguments (Parser *self)
{
  while (list_goes_on (self))
    if (take_if (self, 'L'))
      take_number (self);
    else if (take_if (self, 'K'))
      skip_constant (self);
    else
      parse_type (self, NULL);
}

static void
skip_signature (Parser *self)
{
  skip_optional (self, 'G');
  take_if (self, 'U');
  if (take_if (self, 'K') && !take_if (self, 'C'))
    g_free (take_identifier (self));
  skip_generic_arguments (self);
  parse_type (self, NULL);
}

/* A trait object goes by its first trait. */
static void
parse_trait_object (Parser *self, GString *name)
{
  skip_optional (self, 'G');
  for (; list_goes_on (self); name = NULL)
    {
      parse_path (self, name);
      while (!self->has_failed && take_if (self, 'p'))
        {
          g_free (take_identifier (self));
          parse_type (self, NULL);
        }
    }
  skip_optional (self, 'L');
}

/* Gives a name only to a type with a path, or a pointer to one. */
static void
parse_type (Parser *self, GString *name)
{
  char tag = take_tag (self);

  switch (tag)
    {
    case 'R':
    case 'Q':
    case 'P':
    case 'O':
      skip_optional (self, 'L');
      parse_type (self, name);
      break;
    case 'A':
      parse_type (self, NULL);
      skip_constant (self);
      break;
    case 'S':
      parse_type (self, NULL);
      break;
    case 'T':
      skip_generic_arguments (self);
      break;
    case 'F':
      skip_signature (self);
      break;
    case 'D':
      parse_trait_object (self, name);
      break;
    case 'B':
      follow_reference (self, parse_type, name);
      break;
    default:
      /* The primitives are small letters. */
      if (g_ascii_isupper (tag))
        {
          self->at--;
          parse_path (self, name);
        }
    }
}

/* @name is empty. */
static void
parse_implementation (Parser *self, bool has_module, bool has_trait, GString *name)
{
  g_autoptr (GString) module = name != NULL ? g_string_new (NULL) : NULL;

  if (has_module)
    {
      skip_optional (self, 's');
      parse_path (self, module);
    }
  parse_type (self, name);

  bool is_nameless = name != NULL && name->len == 0;

  if (has_trait)
    parse_path (self, is_nameless ? name : NULL);
  else if (is_nameless)
    g_string_assign (name, module->str);
}

static void
parse_nested (Parser *self, GString *name)
{
  char namespace = take_tag (self);

  parse_path (self, name);

  g_autofree char *identifier = take_identifier (self);

  if (name != NULL && namespace == 'C')
    append_part (name, CLOSURE);
  else if (name != NULL && *identifier != '\0')
    append_part (name, identifier);
}

static void
parse_crate (Parser *self, GString *name)
{
  g_autofree char *crate = take_identifier (self);

  if (name != NULL)
    append_part (name, crate);
}

static void
parse_path (Parser *self, GString *name)
{
  char tag = take_tag (self);

  switch (tag)
    {
    case 'C':
      parse_crate (self, name);
      break;
    case 'N':
      parse_nested (self, name);
      break;
    case 'M':
    case 'X':
    case 'Y':
      parse_implementation (self, tag != 'Y', tag != 'M', name);
      break;
    case 'I':
      parse_path (self, name);
      skip_generic_arguments (self);
      break;
    case 'B':
      follow_reference (self, parse_path, name);
      break;
    default:
      self->has_failed = true;
    }
}

static bool
demangle_v0 (const char *start, GString *name)
{
  Parser parser = { .start = start, .at = start };

  parse_path (&parser, name);
  return !parser.has_failed;
}

char *
tdm_rust_demangle (const char *symbol)
{
  g_autoptr (GString) name = g_string_new (NULL);
  bool is_demangled = false;

  if (g_str_has_prefix (symbol, "_ZN"))
    is_demangled = demangle_legacy (symbol + strlen ("_ZN"), name);
  else if (g_str_has_prefix (symbol, "_R"))
    is_demangled = demangle_v0 (symbol + strlen ("_R"), name);
  return is_demangled && name->len > 0 ? g_strdup (name->str) : NULL;
}
