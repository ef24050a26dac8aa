<?xml version="1.0" encoding="UTF-8"?>
<params name="club-runabouts">
  <section name="Car"><attnum name="mass" unit="kg" val="800" min="600" max="1200"/></section>
  <section name="Drivetrain"><attstr name="type" val="RWD" in="RWD,FWD"/></section>
  <section name="Front Differential"><attnum name="ratio" val="3.5" min="1" max="5"/></section>
  <section name="Rear Wing">
    <attnum name="area" unit="m2" val="0.5"/>
    <attnum name="angle" unit="deg" val="10" min="2" max="18"/>
  </section>
  <section name="Gearbox">
    <section name="gears">
      <section name="2"><attnum name="ratio" val="2" min="1" max="3"/></section>
      <section name="3"><attnum name="ratio" val="1.4" min="0" max="3"/></section>
    </section>
  </section>
</params>
