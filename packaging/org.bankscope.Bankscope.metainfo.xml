<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.bankscope.Bankscope</id>
  <name>Bankscope</name>
  <summary>See how CUDA shared memory serves a warp</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      Type or draw an index expression, or paste a CUDA kernel, and see its wavefronts and conflicts on the banks of
      shared memory. Bankscope finds paddings and swizzles that remove conflicts, measures the result on a GPU, and
      exports figures for slides and papers. Lessons and exercises are built in.
    </p>
  </description>
  <launchable type="desktop-id">bankscope.desktop</launchable>
  <provides>
    <binary>bankscope</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
