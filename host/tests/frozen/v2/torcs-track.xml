<?xml version="1.0" encoding="UTF-8"?>
<params name="torcs-track">
  <section name="Header"><attnum name="version" val="4"/></section>
  <section name="Starting Grid">
    <attnum name="rows" val="3"/>
    <attnum name="distance to start" val="8"/>
    <attnum name="offset within a column" val="3"/>
  </section>
  <section name="Main Track">
    <attnum name="width" val="10"/>
    <attnum name="profil steps length" val="10"/>
    <section name="Left Border">
      <attnum name="width" val="1"/>
      <attstr name="style" val="curb"/>
      <attnum name="height" val="0.05"/>
      <attstr name="surface" val="curb-l"/>
    </section>
    <section name="Left Side"><attnum name="start width" val="3"/><attnum name="width" val="3"/></section>
    <section name="Right Border">
      <attnum name="width" val="0.5"/>
      <attstr name="style" val="wall"/>
      <attnum name="height" val="1"/>
      <attstr name="surface" val="wall"/>
    </section>
    <section name="Right Side"><attnum name="start width" val="4"/><attnum name="width" val="4"/></section>
    <section name="Track Segments">
      <section name="front">
        <attstr name="type" val="str"/>
        <attnum name="lg" val="120"/>
        <attnum name="z end" val="2"/>
      </section>
      <section name="east">
        <attstr name="type" val="lft"/>
        <attnum name="radius" val="40"/>
        <attnum name="arc" unit="deg" val="180"/>
        <attnum name="banking end" unit="deg" val="-5"/>
        <section name="Right Border">
          <attnum name="width" val="0"/>
          <attstr name="style" val="plan"/>
          <attnum name="height" val="0"/>
          <attstr name="surface" val="grass"/>
        </section>
        <section name="Right Side"><attnum name="start width" val="4"/><attnum name="width" val="4"/></section>
      </section>
      <section name="back">
        <attstr name="type" val="str"/>
        <attnum name="lg" val="120"/>
        <attnum name="z end" val="0"/>
        <attstr name="surface" val="dirt"/>
      </section>
      <section name="west">
        <attstr name="type" val="lft"/>
        <attnum name="radius" val="40"/>
        <attnum name="arc" unit="deg" val="180"/>
        <attnum name="profil steps" val="6"/>
        <attstr name="surface" val="asphalt"/>
      </section>
    </section>
  </section>
</params>
