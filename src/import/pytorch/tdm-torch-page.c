/* SPDX-License-Identifier: MIT */

#include "tdm-torch-page.h"

#include <glib/gi18n.h>

#include "tdm-pickle.h"
#include "tdm-unpacker.h"

/* The snapshot starts within the first block, after a few lines of markup. */
#define BLOCK_BYTES ((size_t) 1 << 20)
#define BYTE_ORDER_MARK "\357\273\277"

bool
tdm_torch_page_recognizes (const char *start)
{
  size_t place =
      memcmp (start, BYTE_ORDER_MARK, strlen (BYTE_ORDER_MARK)) == 0 ? strlen (BYTE_ORDER_MARK) : 0;

  while (place + 1 < TDM_MAGIC_BYTES && g_ascii_isspace (start[place]))
    place++;
  return start[place] == '<';
}

/* Where the text of the snapshot starts, or 0. @block is only a buffer. */
static size_t
find_start (const TdmSource *source, char *block)
{
  static const char *const landmarks[] = { "local_files", "\"base64\"", "\"" };
  size_t length = MIN (source->size, BLOCK_BYTES);
  const char *place = block;

  if (!tdm_source_read (source, 0, block, length))
    return 0;
  for (size_t i = 0; i < G_N_ELEMENTS (landmarks); i++)
    {
      place = g_strstr_len (place, block + length - place, landmarks[i]);
      if (place == NULL)
        return 0;
      place += strlen (landmarks[i]);
    }
  return place - block;
}

static bool
decode (const TdmSource *source, uint64_t offset, char *block, TdmVector *bytes, const TdmLoad *load)
{
  int state = 0;
  guint saved = 0;

  for (const char *end = NULL; end == NULL; offset += BLOCK_BYTES)
    {
      size_t length = MIN (source->size - MIN (source->size, offset), BLOCK_BYTES);

      if (length == 0 || !tdm_source_read (source, offset, block, length))
        return tdm_fail (load->error, TDM_ERROR_UNREADABLE,
                         _ ("It is a page of PyTorch’s memory_viz that is cut short"));
      if (!tdm_vector_reserve (bytes, BLOCK_BYTES, 1))
        return tdm_fail_no_memory (load->error);
      if (!tdm_load_continue (load, 0))
        return false;
      end = memchr (block, '"', length);
      bytes->length += g_base64_decode_step (block, end != NULL ? (size_t) (end - block) : length,
                                             (guchar *) bytes->items + bytes->length, &state, &saved);
    }
  return true;
}

bool
tdm_torch_page_unwrap (TdmSource *source, const TdmLoad *load)
{
  g_autofree char *block = tdm_try_new (char, BLOCK_BYTES);
  g_auto (TdmVector) bytes = { 0 };

  if (block == NULL)
    return tdm_fail_no_memory (load->error);

  size_t start = find_start (source, block);

  if (start > 0 && !decode (source, start, block, &bytes, load))
    return false;
  /* The page pads its pickle with zeros. */
  while (bytes.length > 0 && ((const char *) bytes.items)[bytes.length - 1] == '\0')
    bytes.length--;
  if (bytes.length < TDM_MAGIC_BYTES || !tdm_pickle_recognizes (bytes.items))
    return tdm_fail (
        load->error, TDM_ERROR_UNREADABLE,
        _ ("It is a web page with no PyTorch memory snapshot in it. If it was saved from a link, download the raw file instead"));
  tdm_source_use_memory (source, &bytes);
  return true;
}
