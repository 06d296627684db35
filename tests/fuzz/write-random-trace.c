/* SPDX-License-Identifier: MIT */

/* Writes a recording of random events and records: `write-random-trace EVENTS FILE`. */

#include <stdio.h>

#include "random-events.h"

int
main (int argc, char **argv)
{
  if (argc != 3)
    {
      fputs ("Usage: write-random-trace EVENTS FILE\n", stderr);
      return 2;
    }
  write_random_trace (argv[2], random_contents_new (TDM_CONTAINER_RDF), g_ascii_strtoull (argv[1], NULL, 10));
  return 0;
}
