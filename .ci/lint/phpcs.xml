<?xml version="1.0"?>
<ruleset name="cupel">
  <rule ref="PSR12"/>
  <rule ref="Generic.Files.LineLength">
    <properties>
      <property name="lineLimit" value="150"/>
    </properties>
  </rule>
</ruleset>
