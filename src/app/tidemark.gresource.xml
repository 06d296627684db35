<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/tidemark/Tidemark">
    <file>style.css</file>
    <file preprocess="xml-stripblanks">compare/tdm-compare-bar.ui</file>
    <file preprocess="xml-stripblanks">compare/tdm-delta-pane.ui</file>
    <file preprocess="xml-stripblanks">compare/tdm-growth-pane.ui</file>
    <file preprocess="xml-stripblanks">compare/tdm-leaks-pane.ui</file>
    <file preprocess="xml-stripblanks">compare/tdm-logs-pane.ui</file>
    <file preprocess="xml-stripblanks">events/tdm-address-pane.ui</file>
    <file preprocess="xml-stripblanks">events/tdm-calls-pane.ui</file>
    <file preprocess="xml-stripblanks">events/tdm-events-pane.ui</file>
    <file preprocess="xml-stripblanks">events/tdm-frames-pane.ui</file>
    <file preprocess="xml-stripblanks">events/tdm-notices-pane.ui</file>
    <file preprocess="xml-stripblanks">findings/tdm-evidence-pane.ui</file>
    <file preprocess="xml-stripblanks">findings/tdm-finding-list.ui</file>
    <file preprocess="xml-stripblanks">icons/scalable/actions/tdm-compare-symbolic.svg</file>
    <file preprocess="xml-stripblanks">icons/scalable/actions/tdm-timeline-symbolic.svg</file>
    <file preprocess="xml-stripblanks">icons/scalable/apps/org.tidemark.Tidemark.svg</file>
    <file preprocess="xml-stripblanks">icons/symbolic/apps/org.tidemark.Tidemark-symbolic.svg</file>
    <file preprocess="xml-stripblanks">snapshot/tdm-allocations-pane.ui</file>
    <file preprocess="xml-stripblanks">snapshot/tdm-details-pane.ui</file>
    <file preprocess="xml-stripblanks">snapshot/tdm-heap-card.ui</file>
    <file preprocess="xml-stripblanks">snapshot/tdm-overview-pane.ui</file>
    <file preprocess="xml-stripblanks">snapshot/tdm-resources-pane.ui</file>
    <file preprocess="xml-stripblanks">snapshot/tdm-segments-pane.ui</file>
    <file preprocess="xml-stripblanks">snapshot/tdm-treemap-view.ui</file>
    <file preprocess="xml-stripblanks">tdm-about-window.ui</file>
    <file preprocess="xml-stripblanks">tdm-color-row.ui</file>
    <file preprocess="xml-stripblanks">tdm-page.ui</file>
    <file preprocess="xml-stripblanks">tdm-preferences-window.ui</file>
    <file preprocess="xml-stripblanks">tdm-recent-list.ui</file>
    <file preprocess="xml-stripblanks">tdm-recent-row.ui</file>
    <file preprocess="xml-stripblanks">tdm-record-window.ui</file>
    <file preprocess="xml-stripblanks">tdm-shortcuts-window.ui</file>
    <file preprocess="xml-stripblanks">tdm-trace-view.ui</file>
    <file preprocess="xml-stripblanks">tdm-window.ui</file>
    <file preprocess="xml-stripblanks">timeline/tdm-series-bar.ui</file>
    <file preprocess="xml-stripblanks">timeline/tdm-snapshot-list.ui</file>
    <file preprocess="xml-stripblanks">timeline/tdm-system-pane.ui</file>
    <file preprocess="xml-stripblanks">timeline/tdm-timeline-page.ui</file>
    <file preprocess="xml-stripblanks">widgets/tdm-cursor-bar.ui</file>
    <file preprocess="xml-stripblanks">widgets/tdm-filter-bar.ui</file>
    <file preprocess="xml-stripblanks">widgets/tdm-flame-pane.ui</file>
    <file preprocess="xml-stripblanks">widgets/tdm-moment-button.ui</file>
    <file preprocess="xml-stripblanks">widgets/tdm-table-view.ui</file>
  </gresource>
</gresources>
