/* SPDX-License-Identifier: MIT */

#include "tdm-address.h"
#include "tdm-commands.h"
#include "tdm-finding.h"

static bool
run (TdmCli *cli)
{
  gboolean allocations = FALSE;
  gboolean neighbours = FALSE;
  const GOptionEntry entries[] = {
    TDM_FLAG_OPTION ("allocations", &allocations, N_ ("List the allocations that covered it instead")),
    TDM_FLAG_OPTION ("neighbours", &neighbours, N_ ("List the nearest resources on either side instead")),
    G_OPTION_ENTRY_NULL,
  };
  uint64_t address = 0;

  if (!tdm_cli_parse (cli, entries))
    return false;
  if (allocations && neighbours)
    return tdm_cli_refuse (cli, _ ("Choose one of --allocations and --neighbours"));

  bool is_fault = g_ascii_strcasecmp (tdm_cli_get_operand (cli, 1), "fault") == 0;

  if (!is_fault && !tdm_parse_address (tdm_cli_get_operand (cli, 1), &address))
    return tdm_cli_refuse (cli, _ ("“%s” is not a GPU address. Write one of up to 48 bits, such as 0x1a000"),
                           tdm_cli_get_operand (cli, 1));

  const TdmInput *input = tdm_cli_load (cli, tdm_cli_get_operand (cli, 0));
  if (input == NULL)
    return false;
  if (is_fault && (input->trace->system.crash == NULL || input->trace->system.crash->precision == 0))
    return tdm_cli_refuse (cli, _ ("This trace has no page fault"));
  if (is_fault)
    address = tdm_trace_find_fault_address (input->trace);

  TdmAddressParts asked =
      (allocations ? TDM_ADDRESS_ALLOCATIONS : 0) | (neighbours ? TDM_ADDRESS_NEIGHBOURS : 0);
  TdmAddressParts usual = TDM_ADDRESS_BINDINGS | (tdm_cli_is_for_people (cli) ? TDM_ADDRESS_ALLOCATIONS : 0);
  g_autoptr (TdmTable) table = tdm_address_table_new (input->trace, address, asked != 0 ? asked : usual);
  if (!tdm_cli_write_list (cli, table, NULL))
    return false;
  if (asked != 0 || !tdm_cli_is_for_people (cli))
    return true;

  g_autoptr (TdmTable) nearest = tdm_address_table_new (input->trace, address, TDM_ADDRESS_NEIGHBOURS);
  if (nearest->n_rows > 0)
    printf ("\n%s", _ ("Its nearest neighbours:"));
  tdm_cli_write_aside (cli, nearest, NULL);
  return true;
}

const TdmCommand tdm_command_address = {
  .name = "address",
  .operands = "TRACE ADDRESS",
  .summary = N_ ("List everything that was ever at a GPU address, or at a crash’s “fault”"),
  .least_operands = 2,
  .most_operands = 2,
  .lists = true,
  .run = run,
};
