/* SPDX-License-Identifier: MIT */

#include "tdm-error.h"

#include <errno.h>
#include <gio/gio.h>
#include <glib/gi18n.h>

GQuark
tdm_error_quark (void)
{
  return g_quark_from_static_string ("tdm-error");
}

bool
tdm_fail (GError **error, TdmError code, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (TDM_ERROR, code, format, arguments));
  va_end (arguments);
  return false;
}

bool
tdm_fail_errno (GError **error)
{
  int code = errno;

  g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (code), g_strerror (code));
  return false;
}

bool
tdm_fail_no_memory (GError **error)
{
  return tdm_fail (error, TDM_ERROR_NO_MEMORY, _ ("There is not enough memory"));
}
