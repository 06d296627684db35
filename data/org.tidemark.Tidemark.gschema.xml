<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="tidemark">
  <schema id="org.tidemark.Tidemark" path="/org/tidemark/Tidemark/">
    <key name="settings-version" type="u">
      <default>0</default>
      <summary>Version of the settings</summary>
      <description>The layout that these settings were last stored in, or 0 before the first start.</description>
    </key>
    <key name="time-unit" type="s">
      <choices>
        <choice value="ticks"/>
        <choice value="ms"/>
        <choice value="s"/>
        <choice value="clock"/>
      </choices>
      <default>'s'</default>
      <summary>Time unit</summary>
      <description>A trace without a clock rate is always shown in ticks.</description>
    </key>
    <key name="size-unit" type="s">
      <choices>
        <choice value="binary"/>
        <choice value="decimal"/>
      </choices>
      <default>'binary'</default>
      <summary>Size unit</summary>
      <description>Whether sizes are in powers of 1024, such as MiB, or of 1000, such as MB.</description>
    </key>
    <key name="color-scheme" type="s">
      <choices>
        <choice value="system"/>
        <choice value="light"/>
        <choice value="dark"/>
      </choices>
      <default>'system'</default>
      <summary>Colour scheme</summary>
      <description>Whether the window is light or dark, or follows the system.</description>
    </key>
    <key name="series-colors" type="a{ss}">
      <default>{}</default>
      <summary>Series colours</summary>
      <description>The colours that replace the usual ones, by the key of the heap or usage, as in {'texture': '#ff7800'}.</description>
    </key>
    <key name="timeline-mode" type="s">
      <choices>
        <choice value="heap"/>
        <choice value="count"/>
        <choice value="size"/>
      </choices>
      <default>'heap'</default>
      <summary>Timeline mode</summary>
      <description>What the timeline of a newly opened trace shows.</description>
    </key>
    <key name="budget" type="t">
      <default>0</default>
      <summary>Budget without a program</summary>
      <description>The one budget of version 1, until it becomes that of the first program that is opened.</description>
    </key>
    <key name="budgets" type="a{st}">
      <default>{}</default>
      <summary>Budgets</summary>
      <description>The bytes that each program may use, by its name, or by the name of a file that names no program.</description>
    </key>
    <key name="wrappers" type="as">
      <default>[]</default>
      <summary>Wrappers</summary>
      <description>Patterns for the functions that call sites look past, beyond those that are found.</description>
    </key>
    <key name="not-wrappers" type="as">
      <default>[]</default>
      <summary>Not wrappers</summary>
      <description>Patterns for the functions that call sites never look past.</description>
    </key>
    <key name="table-columns" type="a{sa{sb}}">
      <default>{}</default>
      <summary>Chosen columns</summary>
      <description>For each kind of table, named by its first three columns, the columns that were turned on or off.</description>
    </key>
    <key name="record-command" type="s">
      <default>''</default>
      <summary>Recorded command</summary>
      <description>The command that was last typed into the Record dialog.</description>
    </key>
    <key name="record-folder" type="s">
      <default>''</default>
      <summary>Working folder</summary>
      <description>The folder that a recorded program runs in, or nothing for Tidemark’s own.</description>
    </key>
    <key name="record-variables" type="s">
      <default>''</default>
      <summary>Environment variables</summary>
      <description>The variables that a recorded program gets, as NAME=VALUE with a shell’s quoting.</description>
    </key>
    <key name="record-opengl" type="b">
      <default>false</default>
      <summary>Record through Zink</summary>
      <description>Whether a recorded program’s OpenGL runs on Vulkan.</description>
    </key>
    <key name="record-stacks" type="b">
      <default>false</default>
      <summary>Record call stacks</summary>
      <description>Whether a recording keeps the stack of each allocation and object.</description>
    </key>
    <key name="record-uses" type="b">
      <default>true</default>
      <summary>Record uses</summary>
      <description>Whether a recording keeps which buffers and images each submit could touch.</description>
    </key>
    <key name="record-gpu-times" type="b">
      <default>false</default>
      <summary>Record GPU times</summary>
      <description>Whether a recording times the work on the GPU.</description>
    </key>
    <key name="window-size" type="(ii)">
      <default>(1280, 800)</default>
      <summary>Window size</summary>
      <description>The width and height of a new window while it is not maximized.</description>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Window maximized</summary>
      <description>Whether a new window is maximized.</description>
    </key>
  </schema>
</schemalist>
