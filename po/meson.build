i18n.gettext(meson.project_name(), args: import('fs').read('xgettext-options').split())
