<?xml version="1.0" encoding="UTF-8"?>
<rules>
  <rule>
    <id>TransformationHasNoDisabledHops</id>
    <enabled>true</enabled>
  </rule>
  <rule>
    <id>StepNames</id>
    <enabled>true</enabled>
    <min_length>5</min_length>
  </rule>
</rules>
