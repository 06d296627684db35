/* SPDX-License-Identifier: MIT */

#include "random-events.h"
#include "tdm-use-kinds.h"

#define MAX_FIELDS 64

/* A record's fields, a letter each. Those of @repeated follow a few times.
 *   A capital refers to an earlier record, and the same letter in lower case may also be 0.
 *   @ is a time, # a number up to 3, % a change of a use, $ a size, and = the number of repeats. A digit is
 * itself. */
static const struct
{
  char letter;
  const char *fields;
  const char *repeated;
} shapes[TDM_N_RECORD_TYPES] = {
  [TDM_RECORD_TEXT] = { 'T', "", "" },
  [TDM_RECORD_THREAD] = { 'H', "$t", "" },
  [TDM_RECORD_OBJECT] = { 'O', "T$#", "" },
  [TDM_RECORD_MODULE] = { 'M', "Tt", "" },
  [TDM_RECORD_FRAME] = { 'F', "m$", "" },
  [TDM_RECORD_STACK] = { 'S', "F", "F" },
  [TDM_RECORD_WORDING] = { 'W', "#ttT", "" },
  [TDM_RECORD_CALL] = { 'C', "@TtHs0#", "T4oT0$T1$T2tT3tT5$" },
  [TDM_RECORD_WORK] = { 'K', "##", "#0to##$#1to##$#2to##$" },
  [TDM_RECORD_RESULT] = { 0, "Ct", "" },
  [TDM_RECORD_SUBMISSION] = { 'U', "otK", "" },
  [TDM_RECORD_LABEL] = { 0, "Ot", "" },
  [TDM_RECORD_MESSAGE] = { 0, "@WH", "" },
  [TDM_RECORD_SAMPLE] = { 0, "@$$=", "$$" },
  [TDM_RECORD_SYMBOL] = { 0, "F", "" },
  [TDM_RECORD_TIMING] = { 0, "U$$$$$$$$$$$$$$$$", "" },
  [TDM_RECORD_USE] = { 0, "%o#", "" },
  [TDM_RECORD_PLAN] = { 'P', "", "Oo#3" },
  [TDM_RECORD_ROUND] = { 0, "P", "" },
  [TDM_RECORD_DEVICE_LOSS] = { 0, "@Tt#1#$$=", "o#$" },
};

static const char *
pick_text (GRand *random)
{
  static const char *const texts[] = { "buffer",           "vkQueueSubmit",
                                       "vkAllocateMemory", "/usr/lib/libc.so",
                                       "libvulkan.so",     "std::vector<ö>",
                                       "=\"a\",\n\033[2J", "" };

  return texts[g_rand_int (random) % G_N_ELEMENTS (texts)];
}

/* Returns false if the field must refer to a kind of record that there is none of yet. */
static bool
pick_field (const TdmJournalWriter *journal, GRand *random, char letter, uint64_t *field)
{
  if (g_ascii_isdigit (letter))
    *field = (uint64_t) g_ascii_digit_value (letter);
  else if (letter == '%')
    *field = g_rand_int (random) % TDM_N_USE_CHANGES;
  else
    *field = g_rand_int (random) % (letter == '$' ? 1 << 20 : 4);
  for (TdmRecordType type = TDM_RECORD_TEXT; type < TDM_N_RECORD_TYPES; type++)
    if (shapes[type].letter == g_ascii_toupper (letter))
      {
        uint32_t least = g_ascii_isupper (letter);

        if (journal->counts[type] < least)
          return false;
        *field = least + g_rand_int (random) % (journal->counts[type] + 1 - least);
      }
  return true;
}

static void
write_record (TdmJournalWriter *journal, GRand *random, TdmRecordType type)
{
  g_autoptr (GString) letters = g_string_new (shapes[type].fields);
  uint32_t repeats = g_rand_int (random) % 3;
  uint64_t fields[MAX_FIELDS] = { 0 };
  bool follows_call = type == TDM_RECORD_SUBMISSION || type == TDM_RECORD_LABEL || type == TDM_RECORD_USE
                      || type == TDM_RECORD_ROUND;

  if (follows_call && journal->counts[TDM_RECORD_CALL] == 0)
    return;
  for (uint32_t i = 0; i < repeats; i++)
    g_string_append (letters, shapes[type].repeated);
  for (size_t i = 0; i < letters->len; i++)
    if (letters->str[i] == '=')
      fields[i] = repeats;
    else if (!pick_field (journal, random, letters->str[i], &fields[i]))
      return;
  if (letters->str[0] == '@')
    fields[0] = tdm_journal_advance (journal, MAX (journal->units, RANDOM_START_TICKS / TDM_TICKS_PER_UNIT)
                                                  + fields[0]);

  if (type == TDM_RECORD_USE && fields[0] == TDM_USE_RUN_ENDS)
    fields[2] %= journal->counts[TDM_RECORD_CALL];
  if (type == TDM_RECORD_TIMING)
    fields[1] += RANDOM_START_TICKS;

  TdmSymbol symbols[] = { { pick_text (random), "/src/game.c", repeats }, { "main", NULL, 0 } };

  if (type == TDM_RECORD_TEXT)
    tdm_journal_define_text (journal, pick_text (random));
  else if (type == TDM_RECORD_SYMBOL)
    tdm_journal_put_symbols (journal, fields[0], symbols, repeats);
  else
    tdm_journal_put (journal, type, fields, letters->len);
}

void
write_random_record (TdmJournalWriter *journal, GRand *random)
{
  for (size_t length = journal->out.length; journal->out.length == length;)
    write_record (journal, random,
                  g_rand_int (random) % 4 == 0 ? TDM_RECORD_CALL
                                               : 1 + g_rand_int (random) % (TDM_N_RECORD_TYPES - 1));
}
