<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-kernelscope-job+json">
    <comment>Kernelscope job</comment>
    <sub-class-of type="application/json"/>
    <icon name="kernelscope"/>
    <glob pattern="*.job.json"/>
  </mime-type>
</mime-info>
