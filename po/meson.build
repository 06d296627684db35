i18n.gettext(meson.project_name(), preset: 'glib', args: ['--keyword=TDM_WORD'])
