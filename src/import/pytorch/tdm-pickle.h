/* SPDX-License-Identifier: MIT */

#pragma once

/* Reads Python's pickles of plain data. Nothing in them is run, and no tree is built: the caller turns each
 * dictionary into a record of its own as soon as it is filled. */

#include "build/tdm-load.h"
#include "tdm-source.h"
#include "tdm-strings.h"

#define TDM_PICKLE_MAX_KEYS 64

/* A kind, and a number among the things of that kind. */
typedef uint32_t TdmPickleRef;

#define TDM_PICKLE_NUMBER_BITS 28
#define TDM_PICKLE_REF(kind, number) ((TdmPickleRef) (kind) << TDM_PICKLE_NUMBER_BITS | (uint32_t) (number))

enum
{
  TDM_PICKLE_NOTHING,
  TDM_PICKLE_NUMBER,
  TDM_PICKLE_TEXT, /* a pair of numbers is one too, as in "0, 1" */
  TDM_PICKLE_EMPTY_LIST,
  TDM_PICKLE_LIST,
  TDM_PICKLE_FOLDED_LIST, /* what fold_list() made */
  TDM_PICKLE_DICT,        /* this and all later kinds, which are the caller's */
};

typedef struct
{
  uint64_t number; /* 0 unless it is one */
  TdmPickleRef ref;
  uint32_t memo; /* where it is remembered, or TDM_NONE */
} TdmPickleValue;

/* A dictionary's values under the keys that the caller knows. */
typedef struct
{
  uint64_t present; /* a bit for each key */
  TdmPickleValue values[TDM_PICKLE_MAX_KEYS];
} TdmPickleFields;

typedef struct TdmPickle TdmPickle;

struct TdmPickle
{
  /* The keys are the first texts, which the caller interns beforehand. */
  TdmStrings texts;
  uint32_t n_keys;
  /* Called again, with all its fields so far, whenever a dictionary gains some. */
  TdmPickleRef (*fold_dict) (TdmPickle *self, const TdmPickleFields *fields);
  /* Lists that start with an item of this kind are folded too. @before is TDM_NONE, or an earlier result. */
  uint32_t folded_kind;
  uint32_t (*fold_list) (TdmPickle *self, uint32_t before, const TdmPickleValue *items, size_t length);
  bool out_of_memory; /* which those two set */

  TDM_VECTOR_OF (TdmVector) lists; /* of TdmPickleRef */
  TdmPickleRef root;
};

bool tdm_pickle_recognizes (const char *start);
/* Reports up to half of the load's progress. */
bool tdm_pickle_read (TdmPickle *self, const TdmSource *source, const TdmLoad *load);
void tdm_pickle_clear (TdmPickle *self);

/* The number, or TDM_NONE if it is of another kind. */
static inline uint32_t
tdm_pickle_get (TdmPickleRef ref, uint32_t kind)
{
  return ref >> TDM_PICKLE_NUMBER_BITS == kind ? ref & ((1u << TDM_PICKLE_NUMBER_BITS) - 1) : TDM_NONE;
}

static inline bool
tdm_pickle_is_list (TdmPickleRef ref)
{
  return tdm_pickle_get (ref, TDM_PICKLE_LIST) != TDM_NONE
         || ref == TDM_PICKLE_REF (TDM_PICKLE_EMPTY_LIST, 0);
}

typedef struct
{
  const TdmPickleRef *items;
  size_t length;
} TdmPickleList;

/* Empty for what is no list. */
static inline TdmPickleList
tdm_pickle_get_list (const TdmPickle *self, TdmPickleRef ref)
{
  uint32_t number = tdm_pickle_get (ref, TDM_PICKLE_LIST);

  return number != TDM_NONE ? (TdmPickleList){ .items = self->lists.items[number].items,
                                               .length = self->lists.items[number].length }
                            : (TdmPickleList){ 0 };
}
