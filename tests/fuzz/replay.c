/* SPDX-License-Identifier: MIT */

/* Stands in for libFuzzer in an ordinary build: `fuzz-TARGET FILE...` runs the target on each file. */

#include <stdio.h>

#include "harness.h"

size_t
LLVMFuzzerMutate (uint8_t *data, size_t size, size_t max_size)
{
  g_error ("Only libFuzzer mutates inputs");
}

int
main (int argc, char **argv)
{
  for (int i = 1; i < argc; i++)
    {
      g_autoptr (GError) error = NULL;
      g_autofree char *data = NULL;
      size_t size = 0;

      printf ("Running %s\n", argv[i]);
      fflush (stdout);
      g_file_get_contents (argv[i], &data, &size, &error);
      g_assert_no_error (error);
      LLVMFuzzerTestOneInput ((const uint8_t *) data, size);
    }
  return 0;
}
