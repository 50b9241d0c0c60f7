<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.kernelscope.Kernelscope</id>
  <name>Kernelscope</name>
  <summary>Edit, run, check and compare OpenCL kernels</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <description>
    <p>
      Kernelscope runs an OpenCL kernel without host code, on one device or many, and shows its buffers as they
      fill. A kernel that crashes or never ends gives a message and takes nothing down with it.
    </p>
    <p>It also finds races and bad accesses, compares and tunes devices, and has a course of lessons.</p>
  </description>
  <launchable type="desktop-id">kernelscope.desktop</launchable>
  <provides>
    <binary>kernelscope</binary>
    <mediatype>text/x-opencl-src</mediatype>
    <mediatype>application/x-kernelscope-job+json</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
