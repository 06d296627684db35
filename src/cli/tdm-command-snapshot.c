/* SPDX-License-Identifier: MIT */

#include "tdm-commands.h"
#include "tdm-sidecar.h"
#include "tdm-snapshot-store.h"
#include "tdm-totals-table.h"

static bool
run_list (TdmCli *cli)
{
  const TdmInput *input = tdm_cli_begin (cli, NULL);
  g_autoptr (TdmTable) table =
      input != NULL ? tdm_snapshot_table_new (input->trace, NULL, input->snapshots) : NULL;

  return table != NULL && tdm_cli_write_list (cli, table, NULL);
}

/* Saves the edit, and prints the snapshot that it was about. */
static bool
save (TdmCli *cli, const TdmInput *input, TdmSnapshotEdit *edit)
{
  const char *why_apart = tdm_snapshot_store_why_apart (input->trace);
  g_autoptr (GArray) snapshots = tdm_snapshot_store_apply (input->trace, edit, &cli->error);

  if (snapshots == NULL)
    return tdm_cli_fail_to_write (cli, input->trace->path);
  if (why_apart != NULL)
    {
      g_autofree char *folder = tdm_sidecar_get_folder ();

      /* Translators: a whole clause, such as “This file is read-only”, and a folder */
      tdm_cli_message (_ ("%s, so its snapshot edits are kept in “%s”."), why_apart, folder);
    }

  const TdmSnapshot *snapshot = tdm_snapshots_get (edit->add->len > 0 ? edit->add : edit->remove, 0);
  g_autoptr (TdmFacts) facts = tdm_facts_new ();
  tdm_facts_add (facts, "name", edit->add->len > 0 ? N_ ("Saved") : N_ ("Deleted"),
                 tdm_cell_text (snapshot->name));
  tdm_facts_add (facts, "ticks", N_ ("Time"), tdm_cell_ticks (snapshot->ticks));
  tdm_facts_add (facts, "in_file", NULL, tdm_cell_flag (why_apart == NULL));
  tdm_cli_begin_object (cli);
  tdm_cli_write_facts (cli, facts);
  tdm_cli_end_object (cli);
  return true;
}

static bool
run_add (TdmCli *cli)
{
  g_autofree char *at = NULL;
  g_autofree char *name = NULL;
  const GOptionEntry entries[] = {
    TDM_AT_OPTION (&at),
    TDM_TEXT_OPTION ("name", &name,
                     N_ ("Its name: 1 to 32 printable characters (default: the next free one)"), N_ ("NAME")),
    G_OPTION_ENTRY_NULL,
  };
  const TdmInput *input = tdm_cli_begin (cli, entries);
  uint64_t ticks;

  if (input == NULL || !tdm_cli_parse_moment (cli, input, at, "end", &ticks))
    return false;

  g_autoptr (TdmSnapshotEdit) edit = tdm_snapshot_edit_new_add (input->trace, name, ticks);
  return save (cli, input, edit);
}

/* The snapshot that the second operand names. */
static const TdmSnapshot *
find_named (TdmCli *cli, const TdmInput *input)
{
  g_autoptr (GError) error = NULL;
  const TdmSnapshot *found = tdm_snapshots_look_up (input->snapshots, tdm_cli_get_operand (cli, 1), &error);

  if (found == NULL)
    tdm_cli_refuse (cli, "%s", error->message);
  return found;
}

static bool
run_rename (TdmCli *cli)
{
  const TdmInput *input = tdm_cli_begin (cli, NULL);
  const TdmSnapshot *snapshot = input != NULL ? find_named (cli, input) : NULL;
  g_autoptr (TdmSnapshotEdit) edit =
      snapshot != NULL ? tdm_snapshot_edit_new_rename (snapshot, tdm_cli_get_operand (cli, 2)) : NULL;

  return edit != NULL && save (cli, input, edit);
}

static bool
run_delete (TdmCli *cli)
{
  const TdmInput *input = tdm_cli_begin (cli, NULL);
  const TdmSnapshot *snapshot = input != NULL ? find_named (cli, input) : NULL;
  g_autoptr (TdmSnapshotEdit) edit = tdm_snapshot_edit_new ();

  if (snapshot == NULL)
    return false;
  tdm_snapshots_append (edit->remove, snapshot);
  return save (cli, input, edit);
}

const TdmCommand tdm_command_snapshot_list = {
  .name = "snapshot list",
  .operands = "TRACE",
  .summary = N_ ("List the trace’s snapshots"),
  .least_operands = 1,
  .most_operands = 1,
  .lists = true,
  .run = run_list,
};
const TdmCommand tdm_command_snapshot_add = {
  .name = "snapshot add",
  .operands = "TRACE",
  .summary = N_ ("Save a moment as a snapshot"),
  .least_operands = 1,
  .most_operands = 1,
  .lists = false,
  .run = run_add,
};
const TdmCommand tdm_command_snapshot_rename = {
  .name = "snapshot rename",
  .operands = "TRACE OLD NEW",
  .summary = N_ ("Rename a snapshot"),
  .least_operands = 3,
  .most_operands = 3,
  .lists = false,
  .run = run_rename,
};
const TdmCommand tdm_command_snapshot_delete = {
  .name = "snapshot delete",
  .operands = "TRACE NAME",
  .summary = N_ ("Delete a snapshot"),
  .least_operands = 2,
  .most_operands = 2,
  .lists = false,
  .run = run_delete,
};
