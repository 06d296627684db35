/* SPDX-License-Identifier: MIT */

#include "tdm-address.h"

#include <glib/gi18n.h>

#include "tdm-event.h"
#include "tdm-sort.h"

typedef struct
{
  TdmSubject subject;
  TdmSpan life;
  TdmRange range;
  TdmUsage usage;
  TdmInstant freed; /* when a resource's allocation went */
} Occupant;

typedef struct
{
  TdmTrace *trace;
  uint64_t address;
  bool of_neighbours;
  GArray *occupants;
} Rows;

/* clang-format off */
#define LEADING_COLUMNS \
  { "kind", N_ ("Kind"), TDM_CELL_WORD }, \
  { "id", N_ ("Id"), TDM_CELL_ID, TDM_COLUMN_LINK }, \
  { "name", N_ ("Name"), TDM_CELL_TEXT, TDM_COLUMN_WIDE | TDM_COLUMN_LINK }, \
  { "address", N_ ("Address"), TDM_CELL_ADDRESS }, \
  { "size_bytes", N_ ("Size"), TDM_CELL_BYTES }
#define TRAILING_COLUMNS(ending_flags) \
  { "from_ticks", N_ ("From"), TDM_CELL_TICKS }, \
  { "to_ticks", N_ ("Until"), TDM_CELL_TICKS }, \
  /* Translators: a column that says what became of a resource afterwards */ \
  { "fate", N_ ("Then"), TDM_CELL_WORD, (ending_flags) }, \
  { "orphaned_ticks", N_ ("Orphaned at"), TDM_CELL_TICKS, (ending_flags) }
/* clang-format on */

static const TdmColumn owner_columns[] = {
  LEADING_COLUMNS,
  { "offset_bytes", N_ ("Offset"), TDM_CELL_OFFSET },
  TRAILING_COLUMNS (0),
};

static const TdmColumn neighbour_columns[] = {
  LEADING_COLUMNS,
  { "distance_bytes", N_ ("Distance"), TDM_CELL_BYTES },
  { "side", N_ ("Side"), TDM_CELL_WORD },
  TRAILING_COLUMNS (TDM_COLUMN_EXTRA),
};

#define COLUMN_SIDE 6

/* From the start of a range that holds the address, else from its nearer edge. */
static uint64_t
measure (TdmRange range, uint64_t address)
{
  if (address < range.base)
    return range.base - address;
  return address - (tdm_range_contains (range, address) ? range.base : tdm_range_end (range));
}

/* A resource's bindings are numbered in their order, and many can share one time. */
static int
compare_bindings (const void *a, const void *b)
{
  const TdmRevision *left = a;
  const TdmRevision *right = b;

  return left->object != right->object ? TDM_COMPARE (left->object, right->object)
                                       : TDM_COMPARE (left->value, right->value);
}

/* A binding with all those that only continue it under another usage. */
static Occupant
occupant_of (const TdmTrace *trace, uint32_t number)
{
  const TdmBinding *binding = &trace->bindings[number];
  Occupant occupant = { binding->resource, binding->life, tdm_binding_get_range (binding), binding->usage,
                        binding->allocation != TDM_NONE ? trace->allocations[binding->allocation].life.to
                                                        : TDM_NEVER };
  const TdmRevision *first = trace->resource_bindings.items;

  if (!trace->resources[binding->resource].rebound)
    return occupant;

  const TdmRevision *end = first + trace->resource_bindings.length;
  const TdmRevision *revision = bsearch (&(TdmRevision){ .object = binding->resource, .value = number },
                                         first, end - first, sizeof *first, compare_bindings);

  for (revision++;
       revision < end && revision->object == binding->resource && trace->bindings[revision->value].continued;
       revision++)
    occupant.life.to = trace->bindings[revision->value].life.to;
  return occupant;
}

/* Keeps the nearest few in @nearest, whose keys are distances. A later one wins a tie, and only the
 * latest counts of those with the same edge. */
static void
offer_neighbour (TdmPair nearest[TDM_NEIGHBOURS], uint64_t distance, uint32_t binding)
{
  size_t place = 0;

  while (place < TDM_NEIGHBOURS && nearest[place].key < distance)
    place++;
  if (place == TDM_NEIGHBOURS)
    return;
  if (nearest[place].key != distance)
    memmove (nearest + place + 1, nearest + place, (TDM_NEIGHBOURS - 1 - place) * sizeof *nearest);
  else if (nearest[place].value > binding)
    return;
  nearest[place] = (TdmPair){ distance, binding };
}

static void
add_binding (const Rows *rows, uint32_t number)
{
  Occupant occupant = occupant_of (rows->trace, number);

  g_array_append_val (rows->occupants, occupant);
}

typedef struct
{
  const Rows *rows;
  TdmAddressParts parts;
  TdmPair nearest[2][TDM_NEIGHBOURS]; /* below and above */
  GArray *owners;                     /* TdmPair, whose keys are bindings */
} Search;

static void
search_in (Search *self, uint32_t allocation)
{
  const TdmTrace *trace = self->rows->trace;
  uint64_t address = self->rows->address;

  for (TdmBindingList list = tdm_trace_get_bindings_in (trace, allocation); list.first < list.end;
       list.first++)
    {
      const TdmBinding *binding = &trace->bindings[*list.first];
      TdmRange range = tdm_binding_get_range (binding);

      if (binding->hidden || binding->continued || range.size == 0)
        continue;
      if (!tdm_range_contains (range, address))
        offer_neighbour (self->nearest[range.base > address], measure (range, address), *list.first);
      else if (self->parts & TDM_ADDRESS_BINDINGS)
        g_array_append_vals (self->owners, &(TdmPair){ *list.first }, 1);
    }
}

/* The other allocations are searched from the nearest outwards, for as long as they can hold a nearer one. */
static void
find_bindings (const Rows *rows, TdmAddressParts parts)
{
  const TdmTrace *trace = rows->trace;
  g_autoptr (GArray) owners = g_array_new (FALSE, FALSE, sizeof (TdmPair));
  g_autofree TdmPair *others = g_new (TdmPair, trace->n_allocations + 1);
  Search search = { rows, parts, .owners = owners };
  size_t n_others = 0;

  memset (search.nearest, 0xff, sizeof search.nearest);
  search_in (&search, TDM_NONE);
  for (uint32_t i = 0; i < trace->n_allocations; i++)
    if (trace->allocations[i].is_overrun || tdm_range_contains (trace->allocations[i].range, rows->address))
      search_in (&search, i);
    else if (parts & TDM_ADDRESS_NEIGHBOURS)
      others[n_others++] = (TdmPair){ measure (trace->allocations[i].range, rows->address), i };
  tdm_sort_pairs (others, n_others);
  for (size_t i = 0; i < n_others; i++)
    if (others[i].key
        <= search.nearest[trace->allocations[others[i].value].range.base > rows->address][TDM_NEIGHBOURS - 1]
               .key)
      search_in (&search, others[i].value);
  tdm_sort_pairs ((TdmPair *) owners->data, owners->len);
  for (guint i = 0; i < owners->len; i++)
    add_binding (rows, g_array_index (owners, TdmPair, i).key);
  for (size_t i = 0; (parts & TDM_ADDRESS_NEIGHBOURS) && i < (size_t) 2 * TDM_NEIGHBOURS; i++)
    {
      TdmPair neighbour = i < TDM_NEIGHBOURS ? search.nearest[0][TDM_NEIGHBOURS - 1 - i]
                                             : search.nearest[1][i - TDM_NEIGHBOURS];

      if (neighbour.value != TDM_NONE)
        add_binding (rows, neighbour.value);
    }
}

static uint64_t
last_ticks_of (const TdmTrace *trace, const Occupant *occupant)
{
  return tdm_trace_clamp_to_life (trace, occupant->life, UINT64_MAX);
}

static TdmCell
ticks_or_null (const TdmTrace *trace, TdmInstant instant)
{
  return instant != TDM_NEVER ? tdm_cell_ticks (trace->instants[instant]) : TDM_NULL_CELL;
}

static TdmCell
get_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  static const TdmWord allocation = { "allocation", N_ ("Allocation") };
  static const TdmWord fates[] = { { "alive", N_ ("Still alive") },
                                   { "freed", N_ ("Freed") },
                                   { "destroyed", N_ ("Destroyed") },
                                   { "moved", N_ ("Moved") } };
  static const TdmWord sides[] = { { "below", N_ ("Ends below") }, { "above", N_ ("Starts above") } };
  const Rows *rows = data;
  const TdmTrace *trace = rows->trace;
  const Occupant *occupant = &g_array_index (rows->occupants, Occupant, row);
  bool is_resource = tdm_subject_is_resource (occupant->subject);
  size_t ending = is_resource ? 2 + (occupant->life.to < trace->resources[occupant->subject].life.to) : 1;
  const TdmCell cells[G_N_ELEMENTS (neighbour_columns)] = {
    tdm_cell_word (is_resource ? &tdm_usage_words[occupant->usage] : &allocation),
    tdm_cell_id (occupant->subject & ~TDM_SUBJECT_ALLOCATION),
    tdm_cell_text (is_resource ? tdm_strings_get (
                       &trace->strings, tdm_trace_get_resource_name (trace, occupant->subject,
                                                                     last_ticks_of (trace, occupant)))
                               : NULL),
    tdm_cell_address (occupant->range.base),
    tdm_cell_bytes (occupant->range.size),
    tdm_cell_number (rows->of_neighbours ? TDM_CELL_BYTES : TDM_CELL_OFFSET,
                     measure (occupant->range, rows->address)),
    tdm_cell_word (&sides[occupant->range.base > rows->address]),
    ticks_or_null (trace, occupant->life.from),
    ticks_or_null (trace, occupant->life.to),
    tdm_cell_word (&fates[occupant->life.to != TDM_NEVER ? ending : 0]),
    ticks_or_null (trace, occupant->freed < occupant->life.to ? occupant->freed : TDM_NEVER),
  };

  return cells[rows->of_neighbours || column < COLUMN_SIDE ? column : column + 1];
}

static int
compare_starts (const void *a, const void *b)
{
  return TDM_COMPARE (((const Occupant *) a)->life.from, ((const Occupant *) b)->life.from);
}

static void
rows_free (void *data)
{
  tdm_trace_unref (((Rows *) data)->trace);
  g_array_unref (((Rows *) data)->occupants);
  g_free (data);
}

TdmTable *
tdm_address_table_new (const TdmTrace *trace, uint64_t address, TdmAddressParts parts)
{
  Rows rows = { tdm_trace_ref (trace), address, parts == TDM_ADDRESS_NEIGHBOURS,
                g_array_new (FALSE, FALSE, sizeof (Occupant)) };
  static const char *const leading[] = { "name",         "kind", "distance_bytes", "side",     "size_bytes",
                                         "offset_bytes", "fate", "from_ticks",     "to_ticks", NULL };
  TdmTableKind kind = { rows.of_neighbours ? neighbour_columns : owner_columns,
                        rows.of_neighbours ? G_N_ELEMENTS (neighbour_columns) : G_N_ELEMENTS (owner_columns),
                        get_cell, .leading = leading };

  for (uint32_t i = 0; (parts & TDM_ADDRESS_ALLOCATIONS) && i < trace->n_allocations; i++)
    if (tdm_range_contains (trace->allocations[i].range, address))
      g_array_append_vals (rows.occupants,
                           &(Occupant){ i | TDM_SUBJECT_ALLOCATION, trace->allocations[i].life,
                                        trace->allocations[i].range, .freed = TDM_NEVER },
                           1);
  find_bindings (&rows, parts);
  if (!rows.of_neighbours)
    g_array_sort (rows.occupants, compare_starts);
  return tdm_table_new (&kind, rows.occupants->len, g_memdup2 (&rows, sizeof rows), rows_free);
}

TdmSubject
tdm_address_table_get (const TdmTable *table, uint32_t row, uint64_t *ticks)
{
  const Rows *rows = table->data;
  const Occupant *occupant = &g_array_index (rows->occupants, Occupant, row);

  *ticks = last_ticks_of (rows->trace, occupant);
  return occupant->subject;
}

bool
tdm_table_is_of_occupants (const TdmTable *table)
{
  return table->kind.get_cell == get_cell;
}
