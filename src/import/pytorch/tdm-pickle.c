/* SPDX-License-Identifier: MIT */

#include "tdm-pickle.h"

#include <glib/gi18n.h>
#include <inttypes.h>

#include "tdm-error.h"
#include "tdm-limits.h"
#include "tdm-units.h"

#define BLOCK_BYTES ((size_t) 1 << 20)
/* No opcode takes more with its argument, but for texts and long numbers. */
#define LONGEST_OPCODE 16
#define LOWEST_PROTOCOL 2
#define HIGHEST_PROTOCOL 5
/* In the memo, under a number that nothing was remembered by. */
#define FORGOTTEN UINT32_MAX

typedef enum
{
  OP_MARK = 0x28,
  OP_EMPTY_TUPLE = 0x29,
  OP_STOP = 0x2e,
  OP_FLOAT = 0x47,
  OP_INT32 = 0x4a,
  OP_UINT8 = 0x4b,
  OP_UINT16 = 0x4d,
  OP_NONE = 0x4e,
  OP_TEXT = 0x58,
  OP_EMPTY_LIST = 0x5d,
  OP_APPEND = 0x61,
  OP_APPENDS = 0x65,
  OP_RECALL8 = 0x68,
  OP_RECALL32 = 0x6a,
  OP_REMEMBER8 = 0x71,
  OP_REMEMBER32 = 0x72,
  OP_SET_ITEM = 0x73,
  OP_TUPLE = 0x74,
  OP_SET_ITEMS = 0x75,
  OP_EMPTY_DICT = 0x7d,
  OP_PROTOCOL = 0x80,
  OP_TUPLE1 = 0x85,
  OP_TUPLE2 = 0x86,
  OP_TUPLE3 = 0x87,
  OP_TRUE = 0x88,
  OP_FALSE = 0x89,
  OP_LONG = 0x8a,
  OP_SHORT_TEXT = 0x8c,
  OP_REMEMBER = 0x94,
  OP_FRAME = 0x95,
} Opcode;

/* Those that name a class or a function, call one, or ask the reader for an object. */
static const char running_opcodes[] = "PQRbcio\x81\x82\x83\x84\x92\x93";

/* A dictionary that may get more fields. */
typedef struct
{
  size_t place;
  TdmPickleFields fields;
} OpenDict;

typedef struct
{
  TdmPickle *pickle;
  const TdmSource *source;
  const TdmLoad *load;

  uint8_t *block;
  const uint8_t *at;
  const uint8_t *end;
  uint64_t offset;    /* of @end in the file */
  uint64_t frame_end; /* in the file; UINT64_MAX between frames */

  TDM_VECTOR_OF (TdmPickleValue) stack;
  TDM_VECTOR_OF (TdmPickleRef) memo;
  size_t marks[TDM_MAX_PICKLE_DEPTH];
  size_t n_marks;
  OpenDict open[TDM_MAX_PICKLE_DEPTH];
  size_t n_open;
} Machine;

bool
tdm_pickle_recognizes (const char *start)
{
  return (uint8_t) start[0] == OP_PROTOCOL && start[1] >= LOWEST_PROTOCOL && start[1] <= HIGHEST_PROTOCOL;
}

static uint64_t
get_position (const Machine *self)
{
  return self->offset - (uint64_t) (self->end - self->at);
}

static bool
fail_cut (const Machine *self)
{
  return tdm_fail (
      self->load->error, TDM_ERROR_UNREADABLE,
      _ ("It is a pickle that is cut short or has lost bytes, and a snapshot can only be read whole"));
}

static bool
fail_damaged (const Machine *self)
{
  return self->at > self->end
             ? fail_cut (self)
             : tdm_fail (self->load->error, TDM_ERROR_UNREADABLE,
                         _ ("It is a pickle that is damaged, or holds more than plain data, near byte %s"),
                         tdm_format_count (get_position (self)).text);
}

static bool
fail_too_deep (const Machine *self)
{
  return tdm_fail (self->load->error, TDM_ERROR_LIMIT, _ ("It is a pickle that is nested more than %d deep"),
                   TDM_MAX_PICKLE_DEPTH);
}

/* Keeps what is left, and reads on. Zeros follow the file's end. The limits are checked once a block. */
static bool
refill (Machine *self)
{
  if (self->at > self->end)
    return fail_cut (self);

  size_t kept = (size_t) (self->end - self->at);
  size_t more = MIN (BLOCK_BYTES - kept, self->source->size - self->offset);

  memmove (self->block, self->at, kept);
  if (!tdm_source_read (self->source, self->offset, self->block + kept, more))
    return fail_cut (self);
  self->offset += more;
  self->at = self->block;
  self->end = self->block + kept + more;
  memset (self->block + kept + more, 0, LONGEST_OPCODE);
  if (MAX (self->stack.length, self->memo.length) > TDM_MAX_PICKLE_VALUES)
    return tdm_fail (self->load->error, TDM_ERROR_LIMIT, _ ("It is a pickle of more than %s values"),
                     tdm_format_count (TDM_MAX_PICKLE_VALUES).text);
  /* Each byte adds at most one value to the stack, so pushing needs no check. */
  if (!tdm_vector_reserve (&self->stack.vector, kept + more + 1, sizeof (TdmPickleValue)))
    return tdm_fail_no_memory (self->load->error);
  return tdm_load_continue (self->load, 0.5 * (double) self->offset / (double) self->source->size);
}

static inline uint64_t
take_number (Machine *self, size_t n_bytes)
{
  uint64_t number = 0;

  memcpy (&number, self->at, n_bytes);
  self->at += n_bytes;
  return number;
}

static inline bool
push (Machine *self, TdmPickleRef ref, uint64_t number, uint32_t memo)
{
  self->stack.items[self->stack.length++] = (TdmPickleValue){ .number = number, .ref = ref, .memo = memo };
  return true;
}

static inline bool
push_kind (Machine *self, uint32_t kind)
{
  return push (self, TDM_PICKLE_REF (kind, 0), 0, TDM_NONE);
}

static inline bool
push_number (Machine *self, uint64_t number)
{
  return push (self, TDM_PICKLE_REF (TDM_PICKLE_NUMBER, 0), number, TDM_NONE);
}

static bool
push_text (Machine *self, const char *text, size_t length)
{
  uint32_t number =
      tdm_strings_intern (&self->pickle->texts, text, strnlen (text, MIN (length, TDM_MAX_NAME_BYTES)));

  return number != TDM_NONE ? push (self, TDM_PICKLE_REF (TDM_PICKLE_TEXT, number), 0, TDM_NONE)
                            : tdm_fail_no_memory (self->load->error);
}

/* As Python judges it, which lets NUL and halves of surrogate pairs pass. */
static bool
is_utf8 (const char *text, size_t length)
{
  const char *end = text + length;

  while (!g_utf8_validate_len (text, (gsize) (end - text), &text))
    {
      const uint8_t *bad = (const uint8_t *) text;

      if (bad[0] == 0)
        text += 1;
      else if (end - text >= 3 && bad[0] == 0xed && (bad[1] & 0xe0) == 0xa0 && (bad[2] & 0xc0) == 0x80)
        text += 3;
      else
        return false;
    }
  return true;
}

static bool
read_text (Machine *self, uint64_t length)
{
  if (self->at > self->end || length > self->source->size - get_position (self))
    return fail_cut (self);
  if ((size_t) (self->end - self->at) < MIN (length, TDM_MAX_NAME_BYTES) && !refill (self))
    return false;

  size_t here = MIN (length, (size_t) (self->end - self->at));
  const char *text = (const char *) self->at;

  if (here == length && !is_utf8 (text, here))
    return fail_damaged (self);
  self->at += here;
  self->offset += length - here;
  return push_text (self, text, here);
}

/* The ninth byte only keeps a number of 64 bits positive. */
static bool
read_long (Machine *self)
{
  size_t length = take_number (self, 1);

  if (length > sizeof (uint64_t) + 1)
    return fail_damaged (self);

  uint64_t number = take_number (self, MIN (length, sizeof number));

  if (length > sizeof number)
    self->at++;
  else if (length > 0 && length < sizeof number && self->at[-1] >= 0x80)
    number |= UINT64_MAX << 8 * length;
  return push_number (self, number);
}

/* A frame says how many bytes of whole opcodes follow. A byte that is lost or gained shows at its end. */
static bool
begin_frame (Machine *self)
{
  uint64_t length = take_number (self, sizeof length);

  if (self->at > self->end || length > self->source->size - get_position (self))
    return fail_cut (self);
  if (self->frame_end != UINT64_MAX)
    return fail_damaged (self);
  self->frame_end = get_position (self) + length;
  return true;
}

/* The place of the last @count values, or SIZE_MAX if there are fewer since the last mark. */
static size_t
find_last (const Machine *self, size_t count)
{
  size_t floor = self->n_marks > 0 ? self->marks[self->n_marks - 1] : 0;

  return self->stack.length >= floor + count ? self->stack.length - count : SIZE_MAX;
}

static bool
read_float (Machine *self)
{
  uint64_t bits = GUINT64_FROM_BE (take_number (self, sizeof bits));
  double number;

  memcpy (&number, &bits, sizeof number);
  return push_number (self, number >= 0 && number < 0x1p63 ? (uint64_t) number : 0);
}

static bool
remember (Machine *self, uint64_t number)
{
  if (find_last (self, 1) == SIZE_MAX || number > get_position (self)
      || number > TDM_MAX_PICKLE_VALUES + BLOCK_BYTES)
    return fail_damaged (self);
  while (self->memo.length <= number)
    {
      TdmPickleRef *place = tdm_vector_push (&self->memo.vector, TdmPickleRef);

      if (place == NULL)
        return tdm_fail_no_memory (self->load->error);
      *place = FORGOTTEN;
    }
  self->memo.items[number] = self->stack.items[self->stack.length - 1].ref;
  self->stack.items[self->stack.length - 1].memo = (uint32_t) number;
  return true;
}

static inline bool
recall (Machine *self, uint64_t number)
{
  if (G_UNLIKELY (number >= self->memo.length || self->memo.items[number] == FORGOTTEN))
    return fail_damaged (self);
  return push (self, self->memo.items[number], 0, (uint32_t) number);
}

/* Takes the values from @first on off the stack. The container below them is now @ref, wherever it is
 * recalled. */
static bool
finish_filling (Machine *self, size_t first, TdmPickleRef ref)
{
  TdmPickleValue *container = &self->stack.items[first - 1];

  container->ref = ref;
  if (container->memo != TDM_NONE)
    self->memo.items[container->memo] = ref;
  self->stack.length = first;
  return !self->pickle->out_of_memory || tdm_fail_no_memory (self->load->error);
}

/* The list that @list becomes with the values from @first on. */
static TdmPickleRef
extend (Machine *self, TdmPickleRef list, size_t first)
{
  TdmPickle *pickle = self->pickle;
  const TdmPickleValue *items = self->stack.items + first;
  size_t length = self->stack.length - first;
  uint32_t folded = tdm_pickle_get (list, TDM_PICKLE_FOLDED_LIST);
  uint32_t number = tdm_pickle_get (list, TDM_PICKLE_LIST);

  if (length == 0)
    return list;
  if (folded != TDM_NONE
      || (number == TDM_NONE && tdm_pickle_get (items->ref, pickle->folded_kind) != TDM_NONE))
    return TDM_PICKLE_REF (TDM_PICKLE_FOLDED_LIST, pickle->fold_list (pickle, folded, items, length));
  if (number == TDM_NONE && tdm_vector_reserve (&pickle->lists.vector, 1, sizeof (TdmVector)))
    {
      number = pickle->lists.length++;
      pickle->lists.items[number] = (TdmVector){ 0 };
    }
  pickle->out_of_memory |=
      number == TDM_NONE || !tdm_vector_reserve (&pickle->lists.items[number], length, sizeof (TdmPickleRef));
  for (size_t i = 0; i < length && !pickle->out_of_memory; i++)
    *tdm_vector_push (&pickle->lists.items[number], TdmPickleRef) = items[i].ref;
  return TDM_PICKLE_REF (TDM_PICKLE_LIST, number);
}

static size_t
take_mark (Machine *self)
{
  return self->n_marks > 0 ? self->marks[--self->n_marks] : SIZE_MAX;
}

/* The kind of the container under the values from @first on. */
static uint32_t
get_container_kind (const Machine *self, size_t first)
{
  return first != SIZE_MAX && find_last (self, self->stack.length - first + 1) != SIZE_MAX
             ? self->stack.items[first - 1].ref >> TDM_PICKLE_NUMBER_BITS
             : TDM_PICKLE_NOTHING;
}

static bool
append (Machine *self, size_t first)
{
  uint32_t kind = get_container_kind (self, first);

  return kind >= TDM_PICKLE_EMPTY_LIST && kind < TDM_PICKLE_DICT
             ? finish_filling (self, first, extend (self, self->stack.items[first - 1].ref, first))
             : fail_damaged (self);
}

static bool
make_tuple (Machine *self, size_t first)
{
  if (first == SIZE_MAX)
    return fail_damaged (self);

  const TdmPickleValue *items = self->stack.items + first;
  char pair[48];

  if (self->stack.length == first + 2 && items[0].ref == TDM_PICKLE_REF (TDM_PICKLE_NUMBER, 0)
      && items[1].ref == items[0].ref)
    {
      self->stack.length = first;
      return push_text (
          self, pair,
          (size_t) g_snprintf (pair, sizeof pair, "%" PRIu64 ", %" PRIu64, items[0].number, items[1].number));
    }

  TdmPickleRef list = extend (self, TDM_PICKLE_REF (TDM_PICKLE_EMPTY_LIST, 0), first);

  self->stack.length = first;
  return self->pickle->out_of_memory ? tdm_fail_no_memory (self->load->error)
                                     : push (self, list, 0, TDM_NONE);
}

/* A dictionary is done once something other than a key lies on it. NULL if too many are not. */
static TdmPickleFields *
reopen (Machine *self, size_t place)
{
  for (; self->n_open > 0; self->n_open--)
    {
      OpenDict *last = &self->open[self->n_open - 1];

      if (last->place == place && self->stack.items[place].number != 0)
        return &last->fields;
      if (last->place < place && self->stack.items[last->place].ref >= TDM_PICKLE_REF (TDM_PICKLE_DICT, 0)
          && tdm_pickle_get (self->stack.items[last->place + 1].ref, TDM_PICKLE_TEXT) != TDM_NONE)
        break;
    }
  if (self->n_open == G_N_ELEMENTS (self->open))
    return NULL;
  self->open[self->n_open].place = place;
  self->open[self->n_open].fields.present = 0;
  return &self->open[self->n_open++].fields;
}

static bool
set_items (Machine *self, size_t first)
{
  if (get_container_kind (self, first) < TDM_PICKLE_DICT || (self->stack.length - first) % 2 != 0)
    return fail_damaged (self);

  TdmPickleFields *fields = reopen (self, first - 1);

  if (fields == NULL)
    return fail_too_deep (self);
  for (size_t i = first; i < self->stack.length; i += 2)
    {
      uint32_t key = tdm_pickle_get (self->stack.items[i].ref, TDM_PICKLE_TEXT);

      if (key < self->pickle->n_keys)
        {
          fields->present |= UINT64_C (1) << key;
          fields->values[key] = self->stack.items[i + 1];
          if (tdm_pickle_get (fields->values[key].ref, TDM_PICKLE_NUMBER) == TDM_NONE)
            fields->values[key].number = 0;
        }
      /* A list or a dictionary cannot be a key. */
      else if (self->stack.items[i].ref >= TDM_PICKLE_REF (TDM_PICKLE_EMPTY_LIST, 0))
        return fail_damaged (self);
    }
  /* On the stack, a dictionary's number says that it has been filled before. */
  self->stack.items[first - 1].number = 1;
  return finish_filling (self, first, self->pickle->fold_dict (self->pickle, fields));
}

static bool
refuse (Machine *self, uint8_t opcode)
{
  if (opcode != 0 && strchr (running_opcodes, opcode) != NULL)
    return tdm_fail (
        self->load->error, TDM_ERROR_UNREADABLE,
        _ ("It is a pickle that names a Python class or function. A memory snapshot is plain data, and Tidemark runs nothing from a file"));
  return fail_damaged (self);
}

static inline bool
run_opcode (Machine *self, uint8_t opcode)
{
  switch (opcode)
    {
    case OP_RECALL8:
      return recall (self, take_number (self, 1));
    case OP_RECALL32:
      return recall (self, take_number (self, 4));
    case OP_REMEMBER:
      return remember (self, self->memo.length);
    case OP_REMEMBER8:
      return remember (self, take_number (self, 1));
    case OP_REMEMBER32:
      return remember (self, take_number (self, 4));
    case OP_MARK:
      if (self->n_marks == G_N_ELEMENTS (self->marks))
        return fail_too_deep (self);
      self->marks[self->n_marks++] = self->stack.length;
      return true;
    case OP_EMPTY_DICT:
      return push_kind (self, TDM_PICKLE_DICT);
    case OP_EMPTY_LIST:
    case OP_EMPTY_TUPLE:
      return push_kind (self, TDM_PICKLE_EMPTY_LIST);
    case OP_APPEND:
      return append (self, find_last (self, 1));
    case OP_APPENDS:
      return append (self, take_mark (self));
    case OP_SET_ITEM:
      return set_items (self, find_last (self, 2));
    case OP_SET_ITEMS:
      return set_items (self, take_mark (self));
    case OP_TUPLE1:
    case OP_TUPLE2:
    case OP_TUPLE3:
      return make_tuple (self, find_last (self, opcode - OP_TUPLE1 + 1u));
    case OP_TUPLE:
      return make_tuple (self, take_mark (self));
    case OP_UINT8:
      return push_number (self, take_number (self, 1));
    case OP_UINT16:
      return push_number (self, take_number (self, 2));
    case OP_INT32:
      return push_number (self, (uint64_t) (int32_t) take_number (self, 4));
    case OP_LONG:
      return read_long (self);
    case OP_FLOAT:
      return read_float (self);
    case OP_TRUE:
    case OP_FALSE:
      return push_number (self, opcode == OP_TRUE);
    case OP_NONE:
      return push_kind (self, TDM_PICKLE_NOTHING);
    case OP_SHORT_TEXT:
      return read_text (self, take_number (self, 1));
    case OP_TEXT:
      return read_text (self, take_number (self, 4));
    case OP_PROTOCOL:
      return take_number (self, 1) <= HIGHEST_PROTOCOL || fail_damaged (self);
    case OP_FRAME:
      return begin_frame (self);
    default:
      return refuse (self, opcode);
    }
}

/* A file that was opened for appending has one snapshot after another. */
static bool
check_nothing_follows (const Machine *self)
{
  if (self->end - self->at >= 2 && tdm_pickle_recognizes ((const char *) self->at))
    return tdm_fail (
        self->load->error, TDM_ERROR_UNREADABLE,
        _ ("It holds several pickles, one after another; write each snapshot to a file of its own"));
  return true;
}

static bool
run (Machine *self)
{
  for (;;)
    {
      if (G_UNLIKELY (self->end - self->at < LONGEST_OPCODE) && !refill (self))
        return false;
      if (G_UNLIKELY (get_position (self) >= self->frame_end))
        {
          if (get_position (self) > self->frame_end)
            return fail_damaged (self);
          self->frame_end = UINT64_MAX;
        }

      uint8_t opcode = *self->at++;

      if (G_UNLIKELY (opcode == OP_STOP))
        break;
      if (!run_opcode (self, opcode))
        return false;
    }

  bool ends_with_frame = self->frame_end == UINT64_MAX || self->frame_end == get_position (self);

  if (self->stack.length != 1 || self->n_marks > 0 || !ends_with_frame)
    return fail_damaged (self);
  self->pickle->root = self->stack.items[0].ref;
  return check_nothing_follows (self);
}

bool
tdm_pickle_read (TdmPickle *self, const TdmSource *source, const TdmLoad *load)
{
  g_autofree uint8_t *block = tdm_try_new (uint8_t, BLOCK_BYTES + LONGEST_OPCODE);
  g_autofree Machine *machine = g_new (Machine, 1);

  *machine = (Machine){ .pickle = self,
                        .source = source,
                        .load = load,
                        .block = block,
                        .at = block,
                        .end = block,
                        .frame_end = UINT64_MAX };

  bool succeeded = block != NULL ? run (machine) : tdm_fail_no_memory (load->error);

  tdm_vector_clear (&machine->stack.vector);
  tdm_vector_clear (&machine->memo.vector);
  return succeeded;
}

void
tdm_pickle_clear (TdmPickle *self)
{
  for (size_t i = 0; i < self->lists.length; i++)
    tdm_vector_clear (&self->lists.items[i]);
  tdm_vector_clear (&self->lists.vector);
  tdm_strings_clear (&self->texts);
}
