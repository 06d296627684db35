/* SPDX-License-Identifier: MIT */

#include "tdm-profile.h"

#include <glib/gi18n.h>

const char *
tdm_profile_get_noun (const TdmProfile *self, TdmNoun noun, const char *usual)
{
  if (self->nouns == NULL || self->nouns[noun] == NULL)
    return usual;
  return _ (self->nouns[noun]);
}

TdmProfile
tdm_profile_merge (const TdmProfile *first, const TdmProfile *second)
{
  return (TdmProfile){
    .features = first->features | second->features,
    .nouns = first->nouns == second->nouns ? first->nouns : NULL,
  };
}
