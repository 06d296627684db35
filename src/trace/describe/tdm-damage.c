/* SPDX-License-Identifier: MIT */

#include "describe/tdm-damage.h"

#include <glib/gi18n.h>

const TdmWord tdm_damage_words[TDM_N_DAMAGE_KINDS] = {
  [TDM_DAMAGE_CUT_CHUNK] = { "cut_chunk", N_ ("a chunk is cut short") },
  [TDM_DAMAGE_BAD_CHUNK] = { "bad_chunk", N_ ("a chunk cannot be decoded") },
  [TDM_DAMAGE_CUT_TOKEN] = { "cut_token", N_ ("its last event is cut short") },
  [TDM_DAMAGE_UNKNOWN_TOKEN] = { "unknown_token", N_ ("an event has an unknown type") },
  [TDM_DAMAGE_UNKNOWN_RESOURCE] = { "unknown_resource", N_ ("a resource has an unknown type") },
  [TDM_DAMAGE_TIME_OVERFLOW] = { "time_overflow", N_ ("its clock overflows") },
  [TDM_DAMAGE_ZEROS] = { "zero_filled", N_ ("the rest is filled with zeros") },
  [TDM_DAMAGE_INTERRUPTED] = { "interrupted_dump", N_ ("the dump was interrupted") },
  [TDM_DAMAGE_NO_TIMESTAMP] = { "no_timestamp", N_ ("it does not start with a timestamp") },
  [TDM_DAMAGE_JOURNAL] = { "bad_journal", N_ ("the call log ends early") },
  [TDM_DAMAGE_NEWER_JOURNAL] = { "newer_journal", N_ ("the call log is from a later release of Tidemark") },
  [TDM_DAMAGE_DISK_FULL] = { "disk_full", N_ ("the recording was cut short by a full disk") },
  [TDM_DAMAGE_FILE_TOO_LARGE] = { "file_too_large",
                                  N_ ("the recording was cut short by a limit on file size") },
  [TDM_DAMAGE_RECORDER_NO_MEMORY] = { "recorder_out_of_memory",
                                      N_ ("the recording was cut short by a lack of memory") },
  [TDM_DAMAGE_WRITE_FAILED] = { "write_failed", N_ ("the recording was cut short by a write that failed") },
  [TDM_DAMAGE_UNFINISHED] = { "unfinished", N_ ("the recorder was stopped before it finished the file") },
  [TDM_DAMAGE_STILL_RECORDING] = { "still_recording", N_ ("the recording is still running") },
  [TDM_DAMAGE_BAD_SEAL] = { "bad_checksum", N_ ("its chunks do not match the recording’s checksum") },
  [TDM_DAMAGE_INCONSISTENT] = { "inconsistent", N_ ("its figures do not add up") },
};

char *
tdm_damage_describe (const TdmDamage *self, const TdmUnits *units)
{
  const char *cause = _ (tdm_damage_words[self->kind].title);

  if (self->kind == TDM_DAMAGE_UNFINISHED)
    /* Translators: %s is a time */
    return g_strdup_printf (_ ("The recording was never finished: the recorder was stopped after %s."),
                            tdm_format_time (units, self->from_ticks).text);
  if (self->kind == TDM_DAMAGE_STILL_RECORDING)
    /* Translators: %s is a time */
    return g_strdup_printf (_ ("The recording is still running, and has reached %s."),
                            tdm_format_time (units, self->from_ticks).text);
  if (!self->in_stream)
    /* Translators: %s is a cause, such as “a chunk is cut short” */
    return g_strdup_printf (_ ("Part of the file is lost: %s."), cause);
  /* Translators: a stream's number, a time, and a cause such as “a chunk is cut short” */
  return g_strdup_printf (_ ("Events of stream %u after %s are lost: %s."), self->stream,
                          tdm_format_time (units, self->from_ticks).text, cause);
}
