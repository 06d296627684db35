/* SPDX-License-Identifier: MIT */

#include "tdm-module-file.h"

#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <stdlib.h>

#include "tdm-rust-names.h"

struct _TdmModuleFile
{
  Dwfl *session;
  Dwfl_Module *module;
  GStringChunk *texts;
};

static bool
has_build_id (Dwfl_Module *module, const char *wanted)
{
  g_autoptr (GString) text = g_string_new (NULL);
  const unsigned char *bits;
  GElf_Addr address;

  for (int i = 0, length = dwfl_module_build_id (module, &bits, &address); i < length; i++)
    g_string_append_printf (text, "%02x", bits[i]);
  return g_str_equal (text->str, wanted != NULL ? wanted : "");
}

TdmModuleFile *
tdm_module_file_open (const char *path, const char *build_id)
{
  static const Dwfl_Callbacks callbacks = { .find_elf = dwfl_build_id_find_elf,
                                            .find_debuginfo = dwfl_standard_find_debuginfo };
  g_autoptr (TdmModuleFile) self = g_new0 (TdmModuleFile, 1);

  self->texts = g_string_chunk_new (1024);
  /* The path comes from the trace, and could name a pipe or a device. */
  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR) || (self->session = dwfl_begin (&callbacks)) == NULL)
    return NULL;
  self->module = dwfl_report_elf (self->session, path, path, -1, 0, true);
  dwfl_report_end (self->session, NULL, NULL);
  return self->module != NULL && has_build_id (self->module, build_id) ? g_steal_pointer (&self) : NULL;
}

void
tdm_module_file_free (TdmModuleFile *self)
{
  dwfl_end (self->session);
  g_string_chunk_free (self->texts);
  g_free (self);
}

bool
tdm_module_file_has_lines (TdmModuleFile *self)
{
  return dwfl_module_getdwarf (self->module, &(Dwarf_Addr){ 0 }) != NULL;
}

typedef char *(*Demangler) (const char *name, char *buffer, size_t *size, int *status);

/* From the C++ library, which any machine that ran a C++ program has. */
static void *
find_demangler (void *data)
{
  void *library = dlopen ("libstdc++.so.6", RTLD_LAZY | RTLD_LOCAL);

  return library != NULL ? dlsym (library, "__cxa_demangle") : NULL;
}

/* The parameters make a name long, and the line tells overloads apart. */
static void
drop_parameters (char *name)
{
  int depth = 0;

  for (char *at = strrchr (name, ')'); at != NULL && at > name; at--)
    {
      if (*at == ')')
        depth++;
      if (*at == '(' && --depth == 0)
        {
          *at = '\0';
          return;
        }
    }
}

/* NULL unless @symbol is C++'s. */
static char *
demangle_cxx (const char *symbol)
{
  static GOnce once = G_ONCE_INIT;
  Demangler demangle = (Demangler) g_once (&once, find_demangler, NULL);

  if (demangle == NULL || !g_str_has_prefix (symbol, "_Z"))
    return NULL;

  char *name = demangle (symbol, NULL, NULL, NULL);

  if (name != NULL)
    drop_parameters (name);
  return name;
}

/* Rust's legacy symbols are valid in C++ too, so Rust comes first. */
static const char *
make_readable (TdmModuleFile *self, const char *symbol)
{
  g_autofree char *name = tdm_rust_demangle (symbol);

  if (name == NULL)
    name = demangle_cxx (symbol);
  return name != NULL ? g_string_chunk_insert_const (self->texts, name) : symbol;
}

/* A lambda is an operator of a class without a name, so it goes by the function that it is written in. */
static const char *
name_lambda (TdmModuleFile *self, Dwarf_Die *function)
{
  Dwarf_Die declaration = *function;
  Dwarf_Attribute attribute;
  Dwarf_Die *scopes = NULL;
  const char *outer = NULL;

  for (int step = 0; step < 2; step++)
    if (dwarf_attr (&declaration, DW_AT_abstract_origin, &attribute) != NULL
        || dwarf_attr (&declaration, DW_AT_specification, &attribute) != NULL)
      dwarf_formref_die (&attribute, &declaration);
  for (int i = 1, length = dwarf_getscopes_die (&declaration, &scopes); i < length && outer == NULL; i++)
    if (dwarf_tag (&scopes[i]) == DW_TAG_subprogram)
      outer = dwarf_diename (&scopes[i]);
  free (scopes);

  if (outer == NULL)
    return "operator()";

  g_autofree char *name = g_strconcat (outer, "::{lambda}", NULL);

  return g_string_chunk_insert_const (self->texts, name);
}

static const char *
get_function_name (TdmModuleFile *self, Dwarf_Die *function)
{
  Dwarf_Attribute attribute;
  const char *linked = dwarf_formstring (dwarf_attr_integrate (function, DW_AT_linkage_name, &attribute));

  if (linked != NULL)
    return make_readable (self, linked);
  return g_strcmp0 (dwarf_diename (function), "operator()") == 0 ? name_lambda (self, function)
                                                                 : dwarf_diename (function);
}

static const char *
make_absolute (TdmModuleFile *self, Dwarf_Die *unit, const char *file)
{
  Dwarf_Attribute attribute;
  const char *folder = dwarf_formstring (dwarf_attr_integrate (unit, DW_AT_comp_dir, &attribute));

  if (file == NULL || folder == NULL || !g_path_is_absolute (folder))
    return file;

  g_autofree char *path = g_canonicalize_filename (file, folder);

  return g_string_chunk_insert_const (self->texts, path);
}

/* Where an inlined function was called from. */
static TdmSymbol
get_caller (TdmModuleFile *self, Dwarf_Die *unit, Dwarf_Die *inlined)
{
  Dwarf_Attribute attribute;
  Dwarf_Files *files;
  Dwarf_Word file;
  Dwarf_Word line;

  if (dwarf_getsrcfiles (unit, &files, NULL) != 0
      || dwarf_formudata (dwarf_attr (inlined, DW_AT_call_file, &attribute), &file) != 0
      || dwarf_formudata (dwarf_attr (inlined, DW_AT_call_line, &attribute), &line) != 0)
    return (TdmSymbol){ 0 };
  return (TdmSymbol){ .file = make_absolute (self, unit, dwarf_filesrc (files, file, NULL, NULL)),
                      .line = line };
}

/* Clang writes no index of addresses, so failing that each unit is asked. */
static Dwarf_Die *
find_unit (TdmModuleFile *self, uint64_t offset, Dwarf_Addr *bias)
{
  Dwarf_Die *unit = dwfl_module_addrdie (self->module, offset, bias);

  if (unit != NULL && dwarf_haspc (unit, offset - *bias) == 1)
    return unit;
  for (unit = NULL; (unit = dwfl_module_nextcu (self->module, unit, bias)) != NULL;)
    if (dwarf_haspc (unit, offset - *bias) == 1)
      break;
  return unit;
}

/* Appends the functions under @parent that hold the address, the outermost first. */
static void
list_functions (Dwarf_Die *parent, Dwarf_Addr address, GArray *functions)
{
  guint length = functions->len;
  Dwarf_Die child;

  for (int status = dwarf_child (parent, &child); status == 0 && functions->len == length;
       status = dwarf_siblingof (&child, &child))
    {
      int tag = dwarf_tag (&child);
      bool holds = dwarf_haspc (&child, address) == 1;

      if (holds && (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine))
        g_array_append_val (functions, child);
      /* A lambda's or a local class's function lies inside another, whose addresses it does not share. */
      if (holds || length == 0)
        list_functions (&child, address, functions);
    }
}

static size_t
look_up_lines (TdmModuleFile *self, uint64_t offset, TdmSymbol symbols[TDM_MAX_INLINED])
{
  Dwarf_Addr bias = 0;
  Dwarf_Die *unit = find_unit (self, offset, &bias);
  Dwarf_Line *line = unit != NULL ? dwarf_getsrc_die (unit, offset - bias) : NULL;
  g_autoptr (GArray) functions = g_array_new (FALSE, FALSE, sizeof (Dwarf_Die));
  size_t length = 0;
  int number = 0;

  if (line == NULL || dwarf_lineno (line, &number) != 0)
    return 0;
  symbols[0] =
      (TdmSymbol){ .file = make_absolute (self, unit, dwarf_linesrc (line, NULL, NULL)), .line = number };

  Dwarf_Die split = { 0 };
  uint8_t type = 0;

  /* With -gsplit-dwarf the unit has only the lines, and its .dwo file the functions. */
  if (dwarf_cu_info (unit->cu, NULL, &type, NULL, &split, NULL, NULL, NULL) == 0 && type == DW_UT_skeleton
      && split.addr != NULL)
    unit = &split;
  list_functions (unit, offset - bias, functions);
  for (guint i = functions->len; i-- > 0 && length < TDM_MAX_INLINED; length++)
    {
      if (length > 0)
        symbols[length] = get_caller (self, unit, &g_array_index (functions, Dwarf_Die, i + 1));
      symbols[length].function = get_function_name (self, &g_array_index (functions, Dwarf_Die, i));
    }
  return MAX (length, 1);
}

size_t
tdm_module_file_look_up (TdmModuleFile *self, uint64_t offset, TdmSymbol symbols[TDM_MAX_INLINED])
{
  size_t length = look_up_lines (self, offset, symbols);
  GElf_Off into;
  GElf_Sym symbol;
  const char *name = dwfl_module_addrinfo (self->module, offset, &into, &symbol, NULL, NULL, NULL);

  /* In a stripped file the nearest symbol is often some other function. */
  if (name == NULL || into >= symbol.st_size)
    return length;
  if (length == 0)
    symbols[length++] = (TdmSymbol){ 0 };
  /* Only the symbol has the class and the namespace of a function that is local to its file. */
  if (symbols[length - 1].function == NULL || (length < TDM_MAX_INLINED && g_str_has_prefix (name, "_Z")))
    symbols[length - 1].function = make_readable (self, name);
  return length;
}
