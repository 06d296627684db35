/* SPDX-License-Identifier: MIT */

#include "tdm-address.h"

#include <glib/gi18n.h>

#include "tdm-event.h"
#include "tdm-resource-table.h"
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

enum
{
  COLUMN_KIND,
  COLUMN_ID,
  COLUMN_NAME,
  COLUMN_ADDRESS,
  COLUMN_SIZE,
  COLUMN_OFFSET,
  COLUMN_DISTANCE,
  COLUMN_SIDE,
  COLUMN_FROM,
  COLUMN_TO,
  COLUMN_FATE,
  COLUMN_ORPHANED,
  N_COLUMNS
};

static const TdmColumn columns[N_COLUMNS] = {
  [COLUMN_KIND] = {
    .key = "kind",
    .title = N_ ("Kind"),
    .explanation = N_ ("An allocation, or what the resource is used for."),
    .kind = TDM_CELL_WORD,
  },
  [COLUMN_ID] = {
    .key = "id",
    .title = N_ ("Id"),
    .explanation = N_ ("The number by which commands take it."),
    .kind = TDM_CELL_ID,
    .flags = TDM_COLUMN_LINK,
    .priority = TDM_PRIORITY_LOW,
  },
  [COLUMN_NAME] = {
    .key = "name",
    .title = N_ ("Name"),
    .explanation = N_ ("The name that the program gave it, or else where it was made or what it is."),
    .kind = TDM_CELL_TEXT,
    .flags = TDM_COLUMN_WIDE | TDM_COLUMN_LINK,
    .priority = TDM_PRIORITY_ESSENTIAL,
  },
  [COLUMN_ADDRESS] = {
    .key = "address",
    .title = N_ ("Address"),
    .explanation = N_ ("Its first GPU address."),
    .kind = TDM_CELL_ADDRESS,
    .priority = TDM_PRIORITY_LOW,
  },
  [COLUMN_SIZE] = {
    .key = "size_bytes",
    .title = N_ ("Size"),
    .explanation = N_ ("Its size."),
    .kind = TDM_CELL_BYTES,
  },
  [COLUMN_OFFSET] = {
    .key = "offset_bytes",
    .title = N_ ("Offset"),
    .explanation = N_ ("How far into it the address lies."),
    .kind = TDM_CELL_OFFSET,
    .priority = TDM_PRIORITY_HIGH,
  },
  [COLUMN_DISTANCE] = {
    .key = "distance_bytes",
    .title = N_ ("Distance"),
    .explanation = N_ ("How far the address is from its nearer edge."),
    .kind = TDM_CELL_BYTES,
    .priority = TDM_PRIORITY_ESSENTIAL,
  },
  [COLUMN_SIDE] = {
    .key = "side",
    .title = N_ ("Side"),
    .explanation = N_ ("Which side of the address it lies on."),
    .kind = TDM_CELL_WORD,
    .priority = TDM_PRIORITY_HIGH,
  },
  [COLUMN_FROM] = {
    .key = "from_ticks",
    .title = N_ ("From"),
    .explanation = N_ ("When it came to lie there."),
    .kind = TDM_CELL_TICKS,
    .needs = TDM_HAS_TIME,
  },
  [COLUMN_TO] = {
    .key = "to_ticks",
    .title = N_ ("Until"),
    .explanation = N_ ("When it left."),
    .kind = TDM_CELL_TICKS,
    .needs = TDM_HAS_TIME,
  },
  [COLUMN_FATE] = {
    .key = "fate",
    .title = N_ ("Fate"),
    .explanation = N_ ("Whether it was then freed, destroyed or moved."),
    .kind = TDM_CELL_WORD,
    .needs = TDM_HAS_TIME,
    .priority = TDM_PRIORITY_HIGH,
  },
  [COLUMN_ORPHANED] = {
    .key = "orphaned_ticks",
    .title = N_ ("Orphaned at"),
    .explanation = N_ ("When its allocation was freed under it."),
    .kind = TDM_CELL_TICKS,
    .needs = TDM_HAS_DRIVER_DETAIL,
    .priority = TDM_PRIORITY_LOW,
  },
};

typedef enum
{
  BELOW,
  ABOVE,
  N_SIDES
} Side;

static Side
get_side (TdmRange range, uint64_t address)
{
  return range.base > address ? ABOVE : BELOW;
}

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
  Occupant occupant = {
    .subject = binding->resource,
    .life = binding->life,
    .range = tdm_binding_get_range (binding),
    .usage = binding->usage,
    .freed = binding->allocation != TDM_NONE ? trace->allocations[binding->allocation].life.to : TDM_NEVER,
  };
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
  nearest[place] = (TdmPair){ .key = distance, .value = binding };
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
  TdmPair nearest[N_SIDES][TDM_NEIGHBOURS];
  GArray *owners; /* TdmPair, whose keys are bindings */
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
        offer_neighbour (self->nearest[get_side (range, address)], measure (range, address), *list.first);
      else if (self->parts & TDM_ADDRESS_BINDINGS)
        g_array_append_vals (self->owners, &(TdmPair){ .key = *list.first }, 1);
    }
}

/* The other allocations are searched from the nearest outwards, for as long as they can hold a nearer one. */
static void
find_bindings (const Rows *rows, TdmAddressParts parts)
{
  const TdmTrace *trace = rows->trace;
  g_autoptr (GArray) owners = g_array_new (FALSE, FALSE, sizeof (TdmPair));
  g_autofree TdmPair *others = g_new (TdmPair, trace->n_allocations + 1);
  Search search = { .rows = rows, .parts = parts, .owners = owners };
  size_t n_others = 0;

  memset (search.nearest, 0xff, sizeof search.nearest);
  search_in (&search, TDM_NONE);
  for (uint32_t i = 0; i < trace->n_allocations; i++)
    if (trace->allocations[i].is_overrun || tdm_range_contains (trace->allocations[i].range, rows->address))
      search_in (&search, i);
    else if (parts & TDM_ADDRESS_NEIGHBOURS)
      others[n_others++] =
          (TdmPair){ .key = measure (trace->allocations[i].range, rows->address), .value = i };
  tdm_sort_pairs (others, n_others);
  for (size_t i = 0; i < n_others; i++)
    if (others[i].key <= search
                             .nearest[get_side (trace->allocations[others[i].value].range, rows->address)]
                                     [TDM_NEIGHBOURS - 1]
                             .key)
      search_in (&search, others[i].value);
  tdm_sort_pairs ((TdmPair *) owners->data, owners->len);
  for (guint i = 0; i < owners->len; i++)
    add_binding (rows, g_array_index (owners, TdmPair, i).key);
  for (size_t i = 0; (parts & TDM_ADDRESS_NEIGHBOURS) && i < (size_t) 2 * TDM_NEIGHBOURS; i++)
    {
      TdmPair neighbour = i < TDM_NEIGHBOURS ? search.nearest[BELOW][TDM_NEIGHBOURS - 1 - i]
                                             : search.nearest[ABOVE][i - TDM_NEIGHBOURS];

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

static const TdmWord *
get_fate (const TdmTrace *trace, const Occupant *occupant)
{
  enum
  {
    ALIVE,
    FREED,
    DESTROYED,
    MOVED
  };
  static const TdmWord fates[] = {
    [ALIVE] = { .key = "alive", .title = N_ ("Still alive") },
    [FREED] = { .key = "freed", .title = N_ ("Freed") },
    [DESTROYED] = { .key = "destroyed", .title = N_ ("Destroyed") },
    [MOVED] = { .key = "moved", .title = N_ ("Moved") },
  };

  if (occupant->life.to == TDM_NEVER)
    return &fates[ALIVE];
  if (!tdm_subject_is_resource (occupant->subject))
    return &fates[FREED];
  return &fates[occupant->life.to < trace->resources[occupant->subject].life.to ? MOVED : DESTROYED];
}

static const char *
get_name (const TdmTrace *trace, const Occupant *occupant)
{
  if (!tdm_subject_is_resource (occupant->subject))
    return NULL;
  return tdm_strings_get (&trace->strings, tdm_trace_get_resource_name (trace, occupant->subject,
                                                                        last_ticks_of (trace, occupant)));
}

static TdmCell
get_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  static const TdmWord allocation = { .key = "allocation",
                                      .title = N_ ("Allocation"),
                                      .noun = TDM_NOUN_ALLOCATION };
  static const TdmWord sides[N_SIDES] = {
    [BELOW] = { .key = "below", .title = N_ ("Ends below") },
    [ABOVE] = { .key = "above", .title = N_ ("Starts above") },
  };
  const Rows *rows = data;
  const TdmTrace *trace = rows->trace;
  const Occupant *occupant = &g_array_index (rows->occupants, Occupant, row);

  switch (column)
    {
    case COLUMN_KIND:
      return tdm_cell_word (tdm_subject_is_resource (occupant->subject) ? &tdm_usage_words[occupant->usage]
                                                                        : &allocation);
    case COLUMN_ID:
      return tdm_cell_id (occupant->subject & ~TDM_SUBJECT_ALLOCATION);
    case COLUMN_NAME:
      return tdm_cell_text (get_name (trace, occupant));
    case COLUMN_ADDRESS:
      return tdm_cell_address (occupant->range.base);
    case COLUMN_SIZE:
      return tdm_cell_bytes (occupant->range.size);
    case COLUMN_OFFSET:
    case COLUMN_DISTANCE:
      return tdm_cell_number (columns[column].kind, measure (occupant->range, rows->address));
    case COLUMN_SIDE:
      return tdm_cell_word (&sides[get_side (occupant->range, rows->address)]);
    case COLUMN_FROM:
      return ticks_or_null (trace, occupant->life.from);
    case COLUMN_TO:
      return ticks_or_null (trace, occupant->life.to);
    case COLUMN_FATE:
      return tdm_cell_word (get_fate (trace, occupant));
    default:
      return ticks_or_null (trace, occupant->freed < occupant->life.to ? occupant->freed : TDM_NEVER);
    }
}

static TdmCell
show_cell (const void *data, uint32_t row, uint32_t column, TdmCell value, TdmScratch *scratch)
{
  const Rows *rows = data;
  const Occupant *occupant = &g_array_index (rows->occupants, Occupant, row);

  if (column != COLUMN_NAME || value.kind != TDM_CELL_NULL)
    return value;
  return tdm_scratch_take_text (
      scratch, tdm_describe_subject (rows->trace, occupant->subject, last_ticks_of (rows->trace, occupant)));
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
  Rows rows = {
    .trace = tdm_trace_ref (trace),
    .address = address,
    .of_neighbours = parts == TDM_ADDRESS_NEIGHBOURS,
    .occupants = g_array_new (FALSE, FALSE, sizeof (Occupant)),
  };
  static const char *const leading[] = { "name",         "kind", "distance_bytes", "side",     "size_bytes",
                                         "offset_bytes", "fate", "from_ticks",     "to_ticks", NULL };
  static const TdmTableKind all = {
    .columns = columns,
    .n_columns = N_COLUMNS,
    .get_cell = get_cell,
    .show_cell = show_cell,
    .leading = leading,
  };
  TdmColumnSet left_out = rows.of_neighbours
                              ? TDM_COLUMN_BIT (COLUMN_OFFSET)
                              : TDM_COLUMN_BIT (COLUMN_DISTANCE) | TDM_COLUMN_BIT (COLUMN_SIDE);
  TdmTableKind kind = tdm_table_kind_pick (&all, ~left_out);

  for (uint32_t i = 0; (parts & TDM_ADDRESS_ALLOCATIONS) && i < trace->n_allocations; i++)
    if (tdm_range_contains (trace->allocations[i].range, address))
      g_array_append_vals (rows.occupants,
                           &(Occupant){
                               .subject = i | TDM_SUBJECT_ALLOCATION,
                               .life = trace->allocations[i].life,
                               .range = trace->allocations[i].range,
                               .freed = TDM_NEVER,
                           },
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
