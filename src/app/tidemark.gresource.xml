<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/tidemark/Tidemark">
    <file>style.css</file>
    <file preprocess="xml-stripblanks">graph/tdm-graph-area.ui</file>
    <file preprocess="xml-stripblanks">graph/tdm-moment-button.ui</file>
    <file preprocess="xml-stripblanks">graph/tdm-second-trace-bar.ui</file>
    <file preprocess="xml-stripblanks">help/tdm-help-window.ui</file>
    <file preprocess="xml-stripblanks">icons/scalable/actions/tdm-compare-symbolic.svg</file>
    <file preprocess="xml-stripblanks">icons/scalable/actions/tdm-timeline-symbolic.svg</file>
    <file preprocess="xml-stripblanks">icons/scalable/apps/org.tidemark.Tidemark.svg</file>
    <file preprocess="xml-stripblanks">icons/symbolic/apps/org.tidemark.Tidemark-symbolic.svg</file>
    <file preprocess="xml-stripblanks">inspector/tdm-inspector.ui</file>
    <file preprocess="xml-stripblanks">settings/tdm-color-row.ui</file>
    <file preprocess="xml-stripblanks">settings/tdm-preferences-window.ui</file>
    <file preprocess="xml-stripblanks">shell/tdm-about-window.ui</file>
    <file preprocess="xml-stripblanks">shell/tdm-recent-list.ui</file>
    <file preprocess="xml-stripblanks">shell/tdm-recent-row.ui</file>
    <file preprocess="xml-stripblanks">shell/tdm-record-window.ui</file>
    <file preprocess="xml-stripblanks">shell/tdm-shortcuts-window.ui</file>
    <file preprocess="xml-stripblanks">shell/tdm-trace-view.ui</file>
    <file preprocess="xml-stripblanks">shell/tdm-window.ui</file>
    <file preprocess="xml-stripblanks">table/tdm-table-view.ui</file>
    <file preprocess="xml-stripblanks">views/allocations/tdm-allocations-view.ui</file>
    <file preprocess="xml-stripblanks">views/allocations/tdm-segments-pane.ui</file>
    <file preprocess="xml-stripblanks">views/delta/tdm-delta-view.ui</file>
    <file preprocess="xml-stripblanks">views/events/tdm-events-view.ui</file>
    <file preprocess="xml-stripblanks">views/events/tdm-logs-pane.ui</file>
    <file preprocess="xml-stripblanks">views/frames/tdm-frames-view.ui</file>
    <file preprocess="xml-stripblanks">views/heaps/tdm-heap-card.ui</file>
    <file preprocess="xml-stripblanks">views/heaps/tdm-heaps-view.ui</file>
    <file preprocess="xml-stripblanks">views/resources/tdm-resources-view.ui</file>
    <file preprocess="xml-stripblanks">views/resources/tdm-treemap-view.ui</file>
    <file preprocess="xml-stripblanks">views/timeline/tdm-finding-list.ui</file>
    <file preprocess="xml-stripblanks">views/timeline/tdm-snapshot-list.ui</file>
    <file preprocess="xml-stripblanks">views/timeline/tdm-summary-pane.ui</file>
    <file preprocess="xml-stripblanks">views/timeline/tdm-timeline-view.ui</file>
    <file preprocess="xml-stripblanks">widgets/tdm-filter-button.ui</file>
    <file preprocess="xml-stripblanks">widgets/tdm-flame-pane.ui</file>
  </gresource>
</gresources>
