/* SPDX-License-Identifier: MIT */

#include "tdm-sidecar-owner.h"

#include <inttypes.h>
#include <stdlib.h>

#include "tdm-units.h"

#define PIPE_SUFFIX "-pipe.ini"
/* Archives and FAT keep a file's time no better than this. */
#define TIME_SLACK (2 * TDM_NANOSECONDS_PER_SECOND)

void
tdm_sidecar_owner_init (TdmSidecarOwner *self, const char *trace_path)
{
  *self = (TdmSidecarOwner){ 0 };
  if (!g_str_equal (trace_path, "-") && tdm_file_identity_read (&self->identity, trace_path))
    self->path = realpath (trace_path, NULL);
}

void
tdm_sidecar_owner_clear (TdmSidecarOwner *self)
{
  g_clear_pointer (&self->path, g_free);
}

char *
tdm_sidecar_owner_build_path (const TdmSidecarOwner *self, const char *prefix)
{
  const TdmFileIdentity *identity = &self->identity;

  if (self->path == NULL)
    return g_strconcat (prefix, PIPE_SUFFIX, NULL);
  return g_strdup_printf ("%s-%" PRIx64 "-%" PRIx64 "-%" PRIx64 ".%" PRIx64 "-%" PRIx64 ".ini", prefix,
                          identity->inode, identity->size, identity->modified / TDM_NANOSECONDS_PER_SECOND,
                          identity->modified % TDM_NANOSECONDS_PER_SECOND, identity->born);
}

void
tdm_sidecar_owner_write (const TdmSidecarOwner *self, const char *follows, GKeyFile *file)
{
  if (self->path == NULL)
    return;

  g_autofree char *uri = g_filename_to_uri (self->path, NULL, NULL);

  g_key_file_set_value (file, TDM_SIDECAR_GROUP, "File", uri);
  g_key_file_set_uint64 (file, TDM_SIDECAR_GROUP, "Size", self->identity.size);
  g_key_file_set_uint64 (file, TDM_SIDECAR_GROUP, "Device", self->identity.device);
  g_key_file_set_uint64 (file, TDM_SIDECAR_GROUP, "Saved", tdm_get_file_time ());
  if (follows != NULL)
    g_key_file_set_value (file, TDM_SIDECAR_GROUP, "Follows", follows);
}

bool
tdm_sidecar_is_of_pipes (const char *path)
{
  return g_str_has_suffix (path, PIPE_SUFFIX);
}

/* What a sidecar says of itself. */
typedef struct
{
  const char *path;
  char *name;
  bool names_file;
  TdmSidecarOwner owner;
  uint64_t saved; /* 0 in those of release 0.1 */
  uint64_t written;
  char *follows;
  TdmClaim claim;
} Candidate;

static void
candidate_clear (void *data)
{
  Candidate *self = data;

  g_free (self->name);
  g_free (self->follows);
  tdm_sidecar_owner_clear (&self->owner);
}

/* A name is DIGEST-INODE-SIZE-SECONDS.NANOSECONDS-BORN.ini. Release 0.1 wrote no BORN. */
static bool
parse_name (const char *name, TdmFileIdentity *identity)
{
  g_auto (GStrv) parts = g_strsplit_set (name, "-.", -1);

  if (g_strv_length (parts) < 6)
    return false;
  identity->inode = g_ascii_strtoull (parts[1], NULL, 16);
  identity->size = g_ascii_strtoull (parts[2], NULL, 16);
  identity->modified = g_ascii_strtoull (parts[3], NULL, 16) * TDM_NANOSECONDS_PER_SECOND
                       + g_ascii_strtoull (parts[4], NULL, 16);
  identity->born = g_ascii_strtoull (parts[5], NULL, 16);
  return true;
}

static Candidate
read_candidate (const char *path)
{
  Candidate self = { .path = path, .name = g_path_get_basename (path) };
  g_autoptr (GKeyFile) file = g_key_file_new ();
  TdmFileIdentity own;

  if (tdm_file_identity_read (&own, path))
    self.written = own.modified;
  self.names_file = parse_name (self.name, &self.owner.identity);
  if (!g_key_file_load_from_file (file, path, G_KEY_FILE_NONE, NULL))
    return self;

  g_autofree char *uri = g_key_file_get_value (file, TDM_SIDECAR_GROUP, "File", NULL);

  self.owner.path = uri != NULL ? g_filename_from_uri (uri, NULL, NULL) : NULL;
  self.owner.identity.device = g_key_file_get_uint64 (file, TDM_SIDECAR_GROUP, "Device", NULL);
  self.saved = g_key_file_get_uint64 (file, TDM_SIDECAR_GROUP, "Saved", NULL);
  self.follows = g_key_file_get_value (file, TDM_SIDECAR_GROUP, "Follows", NULL);
  return self;
}

static bool
have_same_time (const TdmFileIdentity *a, const TdmFileIdentity *b)
{
  return MAX (a->modified, b->modified) - MIN (a->modified, b->modified) <= TIME_SLACK;
}

/* Without a time of birth, a file that was written to is known by its inode and its place. */
static bool
is_same_file (const TdmSidecarOwner *former, const char *path, const TdmFileIdentity *identity)
{
  if (tdm_file_identity_equal (&former->identity, identity))
    return true;
  return (former->identity.born == 0 || identity->born == 0) && former->identity.inode == identity->inode
         && g_strcmp0 (former->path, path) == 0;
}

/* Whether the file is neither where it was, nor beside that under another name. */
static bool
is_gone (const TdmSidecarOwner *former)
{
  g_autofree char *folder = g_path_get_dirname (former->path);
  TdmFileIdentity there;

  if (tdm_file_identity_read (&there, former->path) && is_same_file (former, former->path, &there))
    return false;
  return !tdm_file_identity_is_in_folder (&former->identity, folder);
}

/* A copy that was there already when the sidecar was saved has a life of its own. */
static bool
is_older_copy (const TdmSidecarOwner *file, const Candidate *sidecar)
{
  const TdmFileIdentity *former = &sidecar->owner.identity;

  /* Some file systems number their inodes anew at each mount. */
  if (g_str_equal (file->path, sidecar->owner.path) && file->identity.born == former->born)
    return false;
  /* Another disk may go by another machine's clock. There the time that gzip and mv keep must do. */
  if (file->identity.born == 0 || file->identity.device != former->device)
    return file->identity.modified < sidecar->saved && !have_same_time (&file->identity, former);
  return file->identity.born < sidecar->saved;
}

static TdmClaim
find_claim (const TdmSidecarOwner *file, const Candidate *sidecar)
{
  if (!sidecar->names_file)
    return file->path == NULL && tdm_sidecar_is_of_pipes (sidecar->path) ? TDM_CLAIM_OWN : TDM_CLAIM_UNOWNED;
  if (file->path == NULL)
    return TDM_CLAIM_NONE;
  if (is_same_file (&sidecar->owner, file->path, &file->identity))
    return TDM_CLAIM_OWN;
  if (sidecar->owner.path == NULL || is_older_copy (file, sidecar) || !is_gone (&sidecar->owner))
    return TDM_CLAIM_NONE;
  return TDM_CLAIM_SUCCESSOR;
}

/* Whether a later sidecar that the file could show has taken this one's edits over. */
static bool
is_superseded (const Candidate *self, const GArray *candidates)
{
  if (self->claim == TDM_CLAIM_OWN && self->owner.identity.born != 0)
    return false;
  for (guint i = 0; i < candidates->len; i++)
    {
      const Candidate *other = &g_array_index (candidates, Candidate, i);

      if (other != self && other->claim != TDM_CLAIM_NONE && g_strcmp0 (other->follows, self->name) == 0
          && other->saved >= self->saved)
        return true;
    }
  return false;
}

static char *
strip_packing_suffix (const char *path)
{
  static const char *const suffixes[] = { ".gz", ".zst" };

  for (size_t i = 0; i < G_N_ELEMENTS (suffixes); i++)
    if (g_str_has_suffix (path, suffixes[i]))
      return g_strndup (path, strlen (path) - strlen (suffixes[i]));
  return g_strdup (path);
}

/* What a file has kept of one that is gone. A higher bit outweighs all lower ones. */
typedef enum
{
  SAME_SIZE = 1 << 0,
  SAME_TIME = 1 << 1,
  SAME_NAME = 1 << 2,
  SAME_EXACT_TIME = 1 << 3,
  SAME_PLACE = 1 << 4,
} Likeness;

static Likeness
find_likeness (const TdmSidecarOwner *file, const TdmSidecarOwner *former)
{
  g_autofree char *place = strip_packing_suffix (file->path);
  g_autofree char *former_place = strip_packing_suffix (former->path);
  Likeness likeness = 0;

  if (file->identity.size == former->identity.size)
    likeness |= SAME_SIZE;
  if (have_same_time (&file->identity, &former->identity))
    likeness |= SAME_TIME;
  if (g_str_equal (strrchr (place, '/'), strrchr (former_place, '/')))
    likeness |= SAME_NAME;
  if (file->identity.modified == former->identity.modified)
    likeness |= SAME_EXACT_TIME;
  if (g_str_equal (place, former_place))
    likeness |= SAME_PLACE;
  return likeness;
}

/* Above 0 if @a has the better claim, and 0 if nothing tells. */
static int
compare_claims (const TdmSidecarOwner *file, const Candidate *a, const Candidate *b)
{
  if (a->claim != b->claim)
    return (int) a->claim - (int) b->claim;
  if (a->claim == TDM_CLAIM_SUCCESSOR)
    {
      int difference = (int) find_likeness (file, &a->owner) - (int) find_likeness (file, &b->owner);

      /* Two of one path are of a file that was replaced, and there the later counts. */
      if (difference != 0 || !g_str_equal (a->owner.path, b->owner.path))
        return difference;
    }
  return a->written > b->written ? 1 : -1;
}

TdmSidecarChoice
tdm_sidecar_choose (const TdmSidecarOwner *owner, const GPtrArray *paths)
{
  g_autoptr (GArray) candidates = g_array_new (FALSE, FALSE, sizeof (Candidate));
  const Candidate *best = NULL;
  bool is_tied = false;

  g_array_set_clear_func (candidates, candidate_clear);
  for (guint i = 0; i < paths->len; i++)
    {
      Candidate candidate = read_candidate (paths->pdata[i]);

      candidate.claim = find_claim (owner, &candidate);
      g_array_append_val (candidates, candidate);
    }
  for (guint i = 0; i < candidates->len; i++)
    {
      const Candidate *candidate = &g_array_index (candidates, Candidate, i);

      if (candidate->claim == TDM_CLAIM_NONE || is_superseded (candidate, candidates))
        continue;

      int order = best != NULL ? compare_claims (owner, candidate, best) : 1;

      if (order >= 0)
        {
          best = candidate;
          is_tied = order == 0;
        }
    }
  if (best == NULL || is_tied)
    return (TdmSidecarChoice){ .is_ambiguous = is_tied };
  return (TdmSidecarChoice){
    .claim = best->claim,
    .path = g_strdup (best->path),
    .follows = g_strdup (best->claim == TDM_CLAIM_OWN ? best->follows : best->name),
  };
}

void
tdm_sidecar_choice_clear (TdmSidecarChoice *self)
{
  g_clear_pointer (&self->path, g_free);
  g_clear_pointer (&self->follows, g_free);
}
