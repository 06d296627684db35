/* SPDX-License-Identifier: MIT */

#pragma once

/* What either container holds, in one neutral form. */

#include "describe/tdm-damage.h"
#include "describe/tdm-heaps.h"
#include "describe/tdm-system.h"
#include "tdm-chunks.h"
#include "tdm-source.h"
#include "tdm-token.h"

typedef enum
{
  TDM_CONTAINER_RDF,
  TDM_CONTAINER_LEGACY,
} TdmContainerKind;

typedef struct
{
  uint32_t index;
  uint32_t process_id;
  uint32_t version;
  TdmDamageKind damage; /* what ends it, if not its own end */
  uint64_t offset;      /* in the container's tokens */
  uint64_t length;
} TdmStream;

typedef struct _TdmTokenCache TdmTokenCache;

typedef struct
{
  TdmContainerKind kind;
  uint8_t *tokens; /* all streams, one after another, then TDM_TOKEN_PADDING */
  GArray *streams; /* TdmStream, by index */
  GArray *snapshots;
  uint8_t *journal; /* NULL without one */
  uint64_t journal_length;
  TdmDamageKind journal_damage;
  TdmSystem system;
  TdmHeaps heaps;
  TdmDamageKind damage; /* outside the streams */
  bool in_place;        /* read from a plain file, which could be written to */
  uint64_t weight;      /* what the limits go by; see tdm-limits.h */
  char *layout_digest;  /* see tdm_container_digest_layout() */
  TdmTokenCache *cache; /* NULL if the tokens stay */
  char *events_digest;  /* made before they go */
} TdmContainer;

/* Where some of a stream's bytes lie in the file. */
typedef struct
{
  uint32_t stream; /* its place in TdmContainer.streams */
  bool packed;
  uint64_t file_offset;
  uint64_t stored_size;
  uint64_t size;
  TdmDamageKind damage; /* found after its bytes */
} TdmPiece;

/* @self must be cleared whether or not this succeeds. */
bool tdm_container_read (TdmContainer *self, const TdmSource *source, GCancellable *cancellable,
                         GError **error);
void tdm_container_clear (TdmContainer *self);

/* A digest of where the tokens lie and how they start and end. Editing snapshots leaves it alone, and
 * another capture written to the same path has another. */
char *tdm_container_digest_layout (const TdmSource *source, GError **error);

/* A digest of samples of the scanned tokens. Stored snapshots are filed under it, so it must never change. */
char *tdm_container_digest_events (const TdmContainer *self);

/* For the two readers. Each fills in all but the tokens, and lists the @pieces in file order. */
bool tdm_rdf_read (TdmContainer *self, const TdmSource *source, GArray *pieces, GError **error);
bool tdm_legacy_read (TdmContainer *self, const TdmSource *source, GArray *pieces, GError **error);
bool tdm_rdf_read_journal (TdmContainer *self, const TdmSource *source, GCancellable *cancellable,
                           GError **error);
bool tdm_container_add_stream (TdmContainer *self, const TdmStream *stream, GError **error);
void tdm_container_set_adapter (TdmContainer *self, const TdmAdapterRecord *record);
void tdm_container_set_segment (TdmContainer *self, uint64_t heap, uint64_t base, uint64_t size);
/* Sets the traced process from the streams. */
void tdm_container_find_process (TdmContainer *self);
typedef enum
{
  TDM_PIECE_READ,
  TDM_PIECE_BAD,
  TDM_PIECE_NO_MEMORY, /* which says nothing about the file */
} TdmPieceResult;

/* A piece, or some of a large one, and its place among the tokens. */
typedef struct
{
  TdmPiece piece;
  uint8_t *out;
  TdmPieceResult result;
} TdmPart;

/* Reads a piece, unpacking it if need be, into @size bytes at @out. */
TdmPieceResult tdm_piece_read (const TdmPiece *piece, const TdmSource *source, void *out);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TdmContainer, tdm_container_clear)
