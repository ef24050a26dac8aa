<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE params SYSTEM "params.dtd" [
<!ENTITY default-surfaces SYSTEM "../../../data/tracks/surfaces.xml">
]>
<params name="paddock">
  <section name="Header"><attnum name="version" val="4"/></section>
  <section name="Surfaces">
    &default-surfaces;
    <section name="apron"><attnum name="friction" val=".9"/></section>
  </section>
  <section name="Main Track">
    <attnum name="width" unit="m" val="12"/>
    <section name="Left Border">
      <attnum name="width" val="1"/>
      <attstr name="surface" val="curb-l"/>
    </section>
    <section name="Left Side"><attnum name="width" val="5"/></section>
    <section name="Right Side">
      <attnum name="width" val="10"/>
      <attstr name="surface" val="apron"/>
    </section>
    <section name="Pits">
      <attstr name="entry" val="west"/>
      <attstr name="start" val="front"/>
      <attstr name="end" val="front"/>
      <attstr name="exit" val="east"/>
      <attnum name="speed limit" unit="km/h" val="72"/>
    </section>
    <section name="Track Segments">
      <section name="front">
        <attstr name="type" val="str"/>
        <attnum name="lg" val="200"/>
        <attnum name="lg" val="999"/>
        <attnum name="grade" unit="%" val="2"/>
        <attnum name="profil steps" val="4"/>
        <section name="Left Side"><attnum name="width" val="9"/></section>
      </section>
      <section name="east">
        <attstr name="type" val="lft"/>
        <attnum name="radius" val="50"/>
        <attnum name="arc" unit="deg" val="180"/>
        <attnum name="banking end" unit="deg" val="-10"/>
        <section name="Left Border"><attstr name="style" val="wall"/></section>
      </section>
      <section name="back">
        <attstr name="type" val="str"/>
        <attnum name="lg" unit="km" val="0.2"/>
        <attnum name="z end" val="0"/>
        <attstr name="surface" val="dirt"/>
      </section>
      <section name="west">
        <attstr name="type" val="lft"/>
        <attnum name="radius" val="50"/>
        <attnum name="arc" unit="deg" val="180"/>
        <attnum name="z end" val="0"/>
      </section>
    </section>
  </section>
</params>
